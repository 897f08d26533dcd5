#ifndef PT_MODEL_CLASSIFY_UNIT_NAMER_H
#define PT_MODEL_CLASSIFY_UNIT_NAMER_H

/* Names what each process worked on, as the user knows it. */

#include "base/buffer.h"
#include "model/classify/command_line.h"
#include "model/run.h"

struct unit_namer {
	struct run *run;
	const char *base; /* the directory that the run started in, or NULL */
	/* By process: the one whose directory its unit is relative to, or NONE.
	 */
	uint32_t *origins;
	bool elsewhere; /* some unit is relative to a directory but `base` */
	/* The last to write a passing file, by its parent and the path. */
	struct map writers;
	struct buffer scratch;
};

struct unit_namer unit_namer_new(struct run *run);

/*
 * Gives a unit to a process that has its role. Call it in order of id. `line`
 * is NULL for a fork.
 */
void unit_namer_name(struct unit_namer *namer, struct process *process,
                     const struct command_line *line);

/* Tells apart the files that have one name, and releases the namer. */
void unit_namer_finish(struct unit_namer *namer);

#endif
