#ifndef PT_ANALYSIS_FINDINGS_FINDINGS_H
#define PT_ANALYSIS_FINDINGS_FINDINGS_H

/* The few facts about a build that are worth acting on. */

#include "analysis/graph/critical_path.h"
#include "analysis/totals/links.h"
#include "analysis/totals/times.h"

enum {
	MAX_FINDINGS = 3,
};

/* Each kind says what it means by the fields of a finding. */
enum finding_kind {
	/* `count` links ran alone; `name` did so longest, for `time_ns`. */
	FINDING_LINK_ALONE,
	/* The step `name` is `time_ns` of a critical path of `whole`. */
	FINDING_DOMINANT_UNIT,
	/* `count` steps had `whole` job slots, and used `time_ns` of CPU. */
	FINDING_FEW_JOBS,
	/* `count` steps waited for each other, and used `time_ns` of CPU. */
	FINDING_SERIAL,
	/* Configure checks ran `count` processes. */
	FINDING_PROBES,
	/* The command of `process` ran `count` times. */
	FINDING_REPEATED,
	/* The cache `name` missed `count` times out of `whole`. */
	FINDING_CACHE_MISSES,
	/* `process` held `whole` bytes while `name` was linked. */
	FINDING_WAITER_MEMORY,
};

struct finding {
	enum finding_kind kind;
	int64_t stake_ns; /* the wall time that it concerns */
	uint32_t process;
	const char *name;
	int64_t count;
	int64_t time_ns;
	int64_t whole;
};

struct findings {
	struct finding items[MAX_FINDINGS]; /* the most at stake first */
	size_t count;
};

/* All that findings are drawn from. */
struct evidence {
	const struct run *run;
	const struct times *times;
	const struct links *links;
	const struct step_graph *graph;
	const struct critical_path *path;
};

/* Names are borrowed from the run and the path. */
struct findings findings_of(const struct evidence *evidence);

/* The time during which exactly one process was at work. */
int64_t time_alone(const struct run *run, const struct times *times);

#endif
