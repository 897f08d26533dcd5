#ifndef PT_MODEL_CLASSIFY_UNIT_NAMER_H
#define PT_MODEL_CLASSIFY_UNIT_NAMER_H

/*
 * Gives each process its unit: the file, crate or module that it worked on, as
 * the user knows it. For `as /tmp/ccA1b2C3.s` that is main.c.
 */

#include "base/buffer.h"
#include "model/classify/command_line.h"
#include "model/run.h"

struct unit_namer {
	struct run *run;
	const char *base; /* the directory that the run started in, or NULL */
	/*
	 * For each process, the process to whose cwd its unit is relative. NONE
	 * if the unit is absolute, relative to `base`, or not a path.
	 */
	uint32_t *relative_to;
	bool has_other_dirs; /* some entry of `relative_to` is not NONE */
	/* The last writer of each intermediate file, by parent and path. */
	struct map writers;
	/*
	 * For each nvcc, the last helper that was given one of its sources. A
	 * helper that was given an intermediate file maps to itself.
	 */
	struct map helpers;
	/* For each process, the directory of its crate or package. May be NULL.
	 */
	const char **packages;
	struct command_line parent_line;
	struct buffer scratch;
};

struct unit_namer unit_namer_new(struct run *run);

/*
 * Gives a unit to a process that has its role. Call it in order of id. `line`
 * is NULL for a fork.
 */
void unit_namer_name(struct unit_namer *namer, struct process *process,
                     const struct command_line *line);

/*
 * Adds directories to the units that share a name, such as a/util.c and
 * b/util.c, and versions to the crates that do. Releases the namer.
 */
void unit_namer_finish(struct unit_namer *namer);

#endif
