#ifndef PT_ANALYSIS_TOTALS_PHASE_TOTALS_H
#define PT_ANALYSIS_TOTALS_PHASE_TOTALS_H

/*
 * Sums over nested phases. Strings are borrowed from the run. A sum is UNKNOWN
 * if no phase in its group has that value.
 */

#include "model/run.h"

/* A phase inside another of its group adds only to `count` and `self_ns`. */
struct phase_total {
	const char *name;
	const char *tool; /* set only by phase_totals_by_tool(); may be NULL */
	const char *function; /* see unit_function(); may be NULL */
	uint32_t process;     /* of its first phase, or NONE */
	int64_t count;
	int64_t total_ns;
	int64_t self_ns;
	int64_t gc_ns;
	int64_t cpu_ns;
	int64_t user_ns;
	int64_t idle_ns;
	int64_t allocated_bytes;
	int64_t rss_growth_bytes; /* signed */
	int64_t max_rss_bytes;    /* at any start or end */
	int64_t max_heap_bytes;   /* at any end */
	int64_t counted;          /* by the run's counter */
	bool has_sums; /* includes summed calls, which lack CPU and RSS */
};

/* The initial value of a total. */
extern const struct phase_total blank_phase_total;

/* `counted_already` means that an enclosing phase is in the same total. */
void phase_total_add(struct phase_total *row, const struct phase *phase,
                     bool counted_already);

/* By total time, largest first. Release with VECTOR_RELEASE(&totals.rows). */
struct phase_totals {
	VECTOR(struct phase_total) rows;
};

struct phase_totals phase_totals_by_name(const struct run *run);

/* The same, with a row for each tool that has a phase of that name. */
struct phase_totals phase_totals_by_tool(const struct run *run);

/* Of the phases that have a unit of their own, such as a codegen unit. */
struct phase_totals phase_totals_by_unit(const struct run *run);

struct thread_total {
	const char *name;
	uint32_t process;  /* or NONE */
	int64_t run_ns;    /* as its source measured it, or else phases_ns */
	int64_t phases_ns; /* inside any phase */
	int64_t phases;    /* how many */
};

/* By run time, largest first. Release with VECTOR_RELEASE(&totals.rows). */
struct thread_totals {
	VECTOR(struct thread_total) rows;
};

struct thread_totals thread_totals(const struct run *run);

/*
 * The total of all phases on all threads. To count nothing twice, it leaves out
 * phases whose nesting is unknown, and those of tools that a compiler has a
 * phase of waiting for. Its count, self time and RSS growth are
 * UNKNOWN.
 */
struct phase_total phases_overall(const struct run *run);

/* The total of all GC pauses, or UNKNOWN if there are none. */
int64_t gc_total_ns(const struct run *run);

#endif
