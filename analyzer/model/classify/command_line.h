#ifndef PT_MODEL_CLASSIFY_COMMAND_LINE_H
#define PT_MODEL_CLASSIFY_COMMAND_LINE_H

/*
 * The one reader of command lines: which files a command names, and what it
 * asks for. The parsers for each tool's syntax are in syntax/.
 */

#include "base/arena.h"
#include "base/buffer.h"
#include "model/classify/identity.h"

enum file_use {
	FILE_SOURCE,       /* read, and compiled or assembled */
	FILE_INPUT,        /* read: objects, archives, --extern, -include */
	FILE_OUTPUT,       /* written, even by default: a.o for `cc -c a.c` */
	FILE_DEPENDENCIES, /* a dependency file that it writes, as with -MF */
	FILE_LIBRARY,      /* not a path, but the `m` of -lm */
	FILE_LIBRARY_DIR,
	FILE_POSSIBLE_INPUT, /* read if it is a file at all: the x of -Wl,x */
	FILE_IN_TEXT,   /* the same, for a word inside a list or a script */
	FILE_UNKNOWN,   /* an unknown program's operand, read or written */
	FILE_UNRELATED, /* no dependency: rm's operands, the log of `2>log` */
};

struct named_file {
	const char *path; /* as typed; "-" is a pipe */
	enum file_use use;
	/* Where `path` starts after a shell's `cd`. NULL: the process's cwd. */
	const char *dir;
	/* For FILE_UNKNOWN: a hash of the option before it, or 0. */
	uint64_t option;
};

/* The last thing that a compiler is asked to do. */
enum stage {
	STAGE_LINK,
	STAGE_OBJECT,
	STAGE_PREPROCESS,
};

/* Start with a zeroed one, and reuse it for the processes of one run. */
struct command_line {
	VECTOR(struct named_file) files; /* the main output comes first */
	const char *name; /* of a crate, package or module; or NULL */
	/* With `name`: the directory that tells it from a namesake, or NULL. */
	const char *package;
	enum stage stage;
	bool query; /* it only asks about the tool, as --version does */
	bool lists_all_files; /* false if the parser may have skipped some */

	struct arena strings; /* for text that is not a whole argument */
	struct buffer scratch;
	struct programs programs;
};

/*
 * Parses the arguments of a process that has its tool and role, including its
 * response files. The strings in the result last until the next call.
 */
void command_line_read(struct command_line *line,
                       const struct process *process);

/* The same, for a caller that has identified the process. */
void command_line_read_as(struct command_line *line,
                          const struct process *process,
                          const struct identity *identity);

/* The same, but treats the process as an unknown program. */
void command_line_guess(struct command_line *line,
                        const struct process *process);

size_t command_line_count(const struct command_line *line, enum file_use use);

/* The first file of that use, or NULL. */
const char *command_line_first(const struct command_line *line,
                               enum file_use use);

void command_line_release(struct command_line *line);

#endif
