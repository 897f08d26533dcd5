#ifndef PT_ANALYSIS_TOTALS_TOTALS_H
#define PT_ANALYSIS_TOTALS_TOTALS_H

/* The processes of a classified run, added up by role, tool or unit. */

#include "analysis/totals/times.h"

enum grouping {
	BY_ROLE,
	BY_TOOL,
	BY_UNIT, /* leaves out the processes that have none */
};

struct total {
	const char *name; /* borrowed from the run */
	int64_t count;    /* programs run; forks do not count */
	int64_t wall_ns;  /* time in nested members counts once */
	int64_t self_ns;
	int64_t weighted_ns;
	int64_t alone_ns;
	int64_t cpu_ns;        /* or UNKNOWN */
	int64_t cpu_wait_ns;   /* or UNKNOWN */
	int64_t max_rss_bytes; /* or UNKNOWN */
	uint32_t busiest;      /* the process with the most self time */
	bool rss_is_bound;     /* the true peak is at most max_rss_bytes */
};

struct totals {
	/* Largest first: units by wall time, the others by self time. */
	VECTOR(struct total) list;
};

/* Release the list. */
struct totals totals_by(const struct run *run, const struct times *times,
                        enum grouping grouping);

#endif
