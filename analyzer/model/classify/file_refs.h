#ifndef PT_MODEL_CLASSIFY_FILE_REFS_H
#define PT_MODEL_CLASSIFY_FILE_REFS_H

/* The files that a step's commands name, whatever programs they are. */

#include "base/buffer.h"
#include "model/classify/command_line.h"
#include "model/classify/file_key.h"
#include "model/run.h"

enum mention_kind {
	MENTION_READ,
	MENTION_METADATA, /* read: the part of a crate that is written first */
	MENTION_WRITE,
	MENTION_OPERAND, /* of an unknown program, which may read or write it */
};

struct mention {
	uint64_t file; /* a file_key(), or one for a library or package */
	enum mention_kind kind;

	/* For an operand: its program, and its place from either end. */
	uint64_t program;
	uint64_t places[2];
};

/* A zeroed one is empty. */
struct mentions {
	VECTOR(struct mention) list;
	/* The first output that is no log or temporary file, or empty. */
	struct buffer product;
	bool names_inputs;
	bool writes_header;

	struct dir dir;
	struct command_line line;
};

/* Makes ready for another step. */
void mentions_clear(struct mentions *mentions);

/* Adds what the process and all below it name. */
void mentions_add_step(struct mentions *mentions, const struct run *run,
                       const struct process *head);

/* Adds a file as named in the current directory. `path` needs no terminator. */
void mentions_add(struct mentions *mentions, enum mention_kind kind,
                  const char *path, size_t length);

/* Adds the words of a program that has no entry in the table of tools. */
void mentions_add_arguments(struct mentions *mentions,
                            const struct process *process);

/* A quick test, false where mentions_add_arguments() would find no product. */
bool arguments_may_name_output(const struct process *process);

/* Adds what a shell opens or tests itself, rather than pass to a program. */
void mentions_add_script(struct mentions *mentions, const char *text);

void mentions_release(struct mentions *mentions);

#endif
