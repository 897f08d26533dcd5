#ifndef PT_MODEL_PHASE_H
#define PT_MODEL_PHASE_H

/*
 * What happens inside a process. Numbers may be UNKNOWN, and strings are
 * interned in the run. `process` is NONE for a profile that matches no traced
 * process.
 */

#include "base/map.h"
#include "base/measure.h"

struct thread {
	uint32_t process;
	int64_t tid;
	const char *name; /* never NULL */
	int64_t run_ns;   /* time spent running, if the source gives it */
};

/* What only some sources measure. */
struct phase_detail {
	int64_t cpu_ns;
	int64_t user_ns;
	int64_t idle_ns;
	int64_t allocated_bytes;
	int64_t heap_bytes;     /* at the end of the phase */
	int64_t retained_bytes; /* may be negative */
	int64_t rss_start_bytes;
	int64_t rss_end_bytes;
	int64_t counter_start; /* the run's counter, on this thread */
	int64_t counter_end;
};

/* A named interval on one thread, or the sum of many short ones. */
struct phase {
	const char *name;
	const char *const *args;           /* ends with NULL; never NULL */
	const char *unit;                  /* NULL: that of its process */
	const struct phase_detail *detail; /* never NULL */

	int64_t start_ns; /* UNKNOWN for a sum, or if the source has none */
	int64_t wall_ns;
	int64_t summed_ns; /* spent directly inside it in summed phases */

	/* Derived by phases_nest() where the reader left them UNKNOWN. */
	int64_t self_ns;
	int64_t gc_ns;

	uint32_t process;
	uint32_t thread; /* or NONE */
	uint32_t parent; /* the phase directly around it, or NONE */
	uint32_t count;  /* how many calls it stands for */
	uint32_t call;   /* its sequence number on its thread, or 0 */

	bool summed : 1;      /* the total of calls below the granularity */
	bool thresholded : 1; /* its source omits short calls altogether */
	bool recursive : 1;   /* inside another of the same name */
	bool overlaps : 1;    /* nesting unknown: no self time, no total */
	bool unfinished : 1;  /* its thread or process ended first */
};

struct gc_pause {
	uint32_t process;
	int64_t start_ns;
	int64_t wall_ns;
	const char *name;
	const char *cause;
};

enum marker_status {
	MARKER_UNMATCHED,
	MARKER_REFUSED,
	MARKER_NEVER_CALLED,
	MARKER_FIRED,
};

static inline const char *marker_status_name(enum marker_status status)
{
	static const char *const names[] = {
		[MARKER_UNMATCHED] = "unmatched",
		[MARKER_REFUSED] = "refused",
		[MARKER_NEVER_CALLED] = "never-called",
		[MARKER_FIRED] = "fired",
	};
	return names[status];
}

/* The result of one --marker pattern, over all processes. */
struct marker {
	const char *pattern;
	enum marker_status status;
	int64_t calls;
	const char *reason; /* or NULL */
};

/* Initial values: one call, with no name, parent or measurements. */
extern const struct phase blank_phase;
extern const struct phase_detail blank_phase_detail;

#endif
