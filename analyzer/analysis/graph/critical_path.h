#ifndef PT_ANALYSIS_GRAPH_CRITICAL_PATH_H
#define PT_ANALYSIS_GRAPH_CRITICAL_PATH_H

/* The longest chain of steps that depend on each other. */

#include "analysis/graph/steps.h"

struct path_step {
	uint32_t node;
	uint32_t process; /* its command, inside any shell that only wraps it */
	const char *unit; /* never NULL; it belongs to the path or the run */
	int64_t start_ns;
	int64_t wall_ns;   /* until the next step could start */
	int64_t queued_ns; /* it was ready, but had no job slot */
	uint8_t role;      /* an enum role: what most of its time went to */
	uint8_t reason;    /* an enum reason: why it follows the one before */
};

struct critical_path {
	VECTOR(struct path_step) steps; /* in order */
	int64_t wall_ns;   /* the steps, and their launchers' own time */
	int64_t queued_ns; /* the sum over the steps */
	struct arena names;
};

struct critical_path critical_path_of(const struct run *run,
                                      const struct step_graph *graph);

void critical_path_release(struct critical_path *path);

#endif
