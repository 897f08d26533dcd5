#ifndef PT_MODEL_CLASSIFY_FILE_REFS_H
#define PT_MODEL_CLASSIFY_FILE_REFS_H

/*
 * The files that the commands of one build step refer to. The step graph
 * compares the references of different steps to find their dependencies.
 */

#include "base/buffer.h"
#include "model/classify/command_line.h"
#include "model/classify/file_key.h"
#include "model/run.h"

enum file_ref_kind {
	REF_READ,
	REF_METADATA, /* reads a crate's .rmeta, which rustc writes early */
	REF_WRITE,
	REF_OPERAND, /* of an unknown program, which may read or write it */
};

struct file_ref {
	uint64_t file; /* a file_key(), or a key for a library or package */
	enum file_ref_kind kind;

	/*
	 * Only for REF_OPERAND: hashes of the program, and of the operand's
	 * position counted from the start and from the end. After an option,
	 * both positions stand for that option. They let the graph learn, say,
	 * that `gen` always writes its last operand.
	 */
	uint64_t program;
	uint64_t positions[2];
};

/* A zeroed one is empty. */
struct file_refs {
	VECTOR(struct file_ref) list;
	/* The first output that is not a log or a temporary file, or empty. */
	struct buffer product;
	bool names_inputs;
	bool runs_build_script; /* one of cargo's */
	bool writes_header;

	struct dir dir; /* where relative paths start */
	struct command_line line;
};

/* Empties it for the next step, and keeps its memory. */
void file_refs_clear(struct file_refs *refs);

/* Adds the files that one process names. */
void file_refs_add_process(struct file_refs *refs,
                           const struct process *process);

/* Adds the files that `head` and all its descendants name. */
void file_refs_add_step(struct file_refs *refs, const struct run *run,
                        const struct process *head);

/* Adds one file, relative to `refs->dir`. `path` needs no terminator. */
void file_refs_add(struct file_refs *refs, enum file_ref_kind kind,
                   const char *path, size_t length);

void file_refs_release(struct file_refs *refs);

#endif
