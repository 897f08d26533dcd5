#ifndef PT_CLI_RELINK_LINK_WORDS_H
#define PT_CLI_RELINK_LINK_WORDS_H

/* A link's arguments, and the same link with all its outputs elsewhere. */

#include "base/pool.h"
#include "base/vector.h"
#include "model/process.h"

struct link_word {
	const char *text;
	bool for_linker; /* as after -Wl, */
};

/* Without the program, and with every response file expanded. */
struct link_words {
	VECTOR(struct link_word) list;
	bool by_driver;     /* the program is gcc or clang, and not a linker */
	const char *unread; /* a response file that cannot be read, or NULL */
	struct pool *strings; /* borrowed */
};

/* Reads response files that the trace lacks, from the current directory. */
struct link_words link_words_of(const struct process *process,
                                struct pool *strings);

/* Whether an option of the driver chooses the linker. */
bool link_words_choose_linker(const struct link_words *words);

struct link_rewrite {
	const char *program;
	const char *linker; /* for -fuse-ld=, or NULL to keep the choice */
	const char *dir;    /* for everything that the link writes */
	const char *output; /* a path in `dir` */
};

/* Returns the command, ending with NULL, in the arena of `words->strings`. */
const char **link_words_rewrite(const struct link_words *words,
                                struct link_rewrite rewrite);

#endif
