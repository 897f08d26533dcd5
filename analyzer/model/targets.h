#ifndef PT_MODEL_TARGETS_H
#define PT_MODEL_TARGETS_H

/*
 * The dependency graph that the build tools declared. It holds each target that
 * ran a job and all that it needs, down to the source files. Each invocation of
 * a tool has its own targets, so a file may be a target several times.
 */

#include <stdbool.h>
#include <stdint.h>

struct target {
	const char *name; /* as the tool spells it; never NULL */
	const char *dir;  /* where a relative name starts, or NULL */
	/* Its file's date before the tool updated it: Unix time, or UNKNOWN. */
	int64_t modified_ns;
	uint32_t tool;               /* the process that declared it */
	uint32_t first_prerequisite; /* in the run's `prerequisites` */
	uint32_t prerequisite_count;
	bool phony;
	bool missing; /* its file did not exist before the tool updated it */
};

enum prerequisite_kind {
	PREREQUISITE_INPUT,      /* a change to it makes the target stale */
	PREREQUISITE_ORDER_ONLY, /* it only has to be finished first */
	PREREQUISITE_MADE_WITH,  /* its job also makes the target */
};

struct prerequisite {
	uint32_t target : 30;
	uint32_t kind : 2; /* an enum prerequisite_kind */
};

/* A child of a build tool: a ninja command, or one line of a make recipe. */
struct job {
	uint32_t process; /* first of its exec chain */
	uint32_t target;  /* NONE for a $(shell ...) */
	uint32_t pool;    /* a number that the tool's jobs of one pool share */
	uint32_t pool_depth; /* how many of them may run at once; 0 if all */
	bool prepares;       /* it updates the tool's own build files */
	bool serial;         /* the tool ignores -j, as under .NOTPARALLEL */
	bool may_fail;       /* the tool ignores its exit status */
	bool knows_fifo;     /* the tool knows the jobserver that uses a FIFO */
	bool incomplete;     /* it may need more than its target lists */
};

/* Loops over the prerequisites of a target. */
#define FOR_EACH_PREREQUISITE(item, run, of)                                   \
	for (const struct prerequisite *item =                                 \
	             (of)->prerequisite_count                                  \
	                     ? &(run)->prerequisites                           \
	                                .items[(of)->first_prerequisite]       \
	                     : NULL;                                           \
	     item && item < (run)->prerequisites.items +                       \
	                             (of)->first_prerequisite +                \
	                             (of)->prerequisite_count;                 \
	     item++)

#endif
