#ifndef PT_ANALYSIS_GRAPH_DIRECTORIES_H
#define PT_ANALYSIS_GRAPH_DIRECTORIES_H

/*
 * The steps of a build, added up by directory. A step counts under that of its
 * source file, or else of its output or target, or else where it ran.
 */

#include "analysis/graph/critical_path.h"

struct directory {
	const char *path; /* relative if it is within the run's directory */
	int64_t steps;
	int64_t wall_ns;     /* the sum, so parallel steps count in full */
	int64_t cpu_ns;      /* or UNKNOWN */
	int64_t critical_ns; /* on the critical path */
};

/* A zeroed one is empty. */
struct directories {
	VECTOR(struct directory) list; /* longest first */
	struct pool paths;
};

struct directories directories_of(const struct run *run,
                                  const struct step_graph *graph,
                                  const struct critical_path *path);

void directories_release(struct directories *directories);

#endif
