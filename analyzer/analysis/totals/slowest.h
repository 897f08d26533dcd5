#ifndef PT_ANALYSIS_TOTALS_SLOWEST_H
#define PT_ANALYSIS_TOTALS_SLOWEST_H

/* The longest pieces of work in a run: links, compiles and the like. */

#include "analysis/totals/links.h"
#include "analysis/totals/times.h"

struct piece_of_work {
	uint32_t process; /* for a link, its linker */
	uint32_t waiter;  /* the process that spawned it, or NONE */
	const char
		*job; /* its name if it is a whole step, and otherwise NULL */
	int64_t wall_ns;
	int64_t cpu_ns; /* with the processes that it started, or UNKNOWN */
	int64_t max_rss_bytes;
	int64_t waiter_rss_bytes; /* at the spawn, or UNKNOWN */
	bool rss_is_bound;
};

struct slowest {
	VECTOR(struct piece_of_work) list; /* the longest first */
	/* The longest link, listed or not. Its process is NONE without one. */
	struct piece_of_work link;
};

/*
 * For each process, whether it is a program like the `tee` of `make | tee`,
 * which only waited for its input. Release the result with free().
 */
bool *find_idle_readers(const struct run *run);

/* Lists at most `top`. Release the list. */
struct slowest slowest_of(const struct run *run, const struct times *times,
                          const struct links *links, size_t top);

/*
 * Removes repeats of one command, and short programs that are not compilers,
 * assemblers, linkers or archivers. Takes quadratic time, so use it on short
 * lists.
 */
void slowest_prune(struct slowest *slowest, const struct run *run);

#endif
