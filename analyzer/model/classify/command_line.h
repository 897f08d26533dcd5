#ifndef PT_MODEL_CLASSIFY_COMMAND_LINE_H
#define PT_MODEL_CLASSIFY_COMMAND_LINE_H

/* What a command line says: the files that it names, and what it asks for. */

#include "base/arena.h"
#include "model/classify/identity.h"

enum file_use {
	FILE_SOURCE,       /* read, and compiled or assembled */
	FILE_INPUT,        /* read: objects, archives, --extern, -include */
	FILE_OUTPUT,       /* written, also by default: a.o for `cc -c a.c` */
	FILE_DEPENDENCIES, /* written: a list of what was read, as by -MF */
	FILE_LIBRARY,      /* no path, but the `m` of -lm */
	FILE_LIBRARY_DIR,
	FILE_MENTIONED, /* a word that may be a file, read or written */
};

struct named_file {
	/* As given, so relative to the process's directory. "-" is a pipe. */
	const char *path;
	enum file_use use;
};

/* The last thing that a compiler is asked to do. */
enum stage {
	STAGE_LINK,
	STAGE_OBJECT,
	STAGE_PREPROCESS,
};

/* A zeroed one is ready to be read into, for any processes of one run. */
struct command_line {
	VECTOR(struct named_file) files; /* the chief output is the first */
	const char *name; /* of a crate, package or module; or NULL */
	enum stage stage;
	bool query; /* it only asks about the tool, as --version does */

	struct arena derived;
	struct programs programs;
};

/*
 * Reads the arguments, response files included, of a process that has its tool
 * and role. The strings are not interned, and last until the next reading.
 */
void command_line_read(struct command_line *line,
                       const struct process *process);

/* The same, for a caller that has identified the process. */
void command_line_read_as(struct command_line *line,
                          const struct process *process,
                          const struct identity *identity);

size_t command_line_count(const struct command_line *line, enum file_use use);

/* The first file of that use, or NULL. */
const char *command_line_first(const struct command_line *line,
                               enum file_use use);

void command_line_release(struct command_line *line);

#endif
