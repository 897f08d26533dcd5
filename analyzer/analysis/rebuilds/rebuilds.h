#ifndef PT_ANALYSIS_REBUILDS_REBUILDS_H
#define PT_ANALYSIS_REBUILDS_REBUILDS_H

/* Why each step ran, judged by modification times as make and ninja judge. */

#include "analysis/rebuilds/observed.h"

enum rebuild_reason {
	REBUILD_CHANGED,   /* the file is newer than a reader's old output */
	REBUILD_REWRITTEN, /* the build wrote it again with the same bytes */
	REBUILD_MISSING,   /* it is an output that did not exist */
	REBUILD_FORCED,    /* it is the output of a step with no new input */
};

/* A step that follows from several causes counts for each. */
struct rebuild_cause {
	uint32_t file;      /* in the observed graph */
	uint32_t last_step; /* that it is the costliest cause of, or NONE */
	uint8_t reason;
	size_t steps;
	int64_t cpu_ns;
};

struct rebuilt_step {
	uint32_t output;   /* its main output, or NONE if it left none */
	uint32_t cause;    /* the costliest, or NONE */
	uint32_t previous; /* the step before it in that cause's chain, or NONE
	                    */
	uint32_t causes;   /* how many it has */
};

struct rebuilds {
	VECTOR(struct rebuild_cause) causes; /* the costliest first */
	struct rebuilt_step *steps;          /* by node; NULL without --files */
	size_t explained;                    /* steps that have a cause */
	size_t unexplained; /* steps whose files we could not see */
};

struct rebuilds rebuilds_of(const struct run *run,
                            const struct step_graph *graph,
                            const struct observed *observed);

void rebuilds_release(struct rebuilds *rebuilds);

/* For sorting: the costliest first. */
int compare_causes(const void *left, const void *right);

/* As in the JSON. */
const char *rebuild_reason_name(enum rebuild_reason reason);

#endif
