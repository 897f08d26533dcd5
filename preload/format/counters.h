#ifndef PT_FORMAT_COUNTERS_H
#define PT_FORMAT_COUNTERS_H

/* What --counter accepts. The launcher checks it, and the module reads it. */

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Headers before Linux 5.13 have no name for this flag of an event. */
enum {
	INHERIT_THREAD_BIT = 35
};

enum pt_counter_source {
	PT_FROM_CPU_CLOCK, /* nanoseconds */
	PT_FROM_USAGE,     /* the faults in getrusage */
	PT_FROM_PERF,
};

struct pt_counter {
	const char *name;
	enum pt_counter_source source;
	unsigned perf_type;
	unsigned perf_event;
};

/* Returns NULL for an unknown name. */
static inline const struct pt_counter *pt_counter_named(const char *name)
{
	static const struct pt_counter counters[] = {
		{ "cpu", PT_FROM_CPU_CLOCK, 0, 0 },
		{ "page-faults", PT_FROM_USAGE, 0, 0 },
		{ "instructions", PT_FROM_PERF, PERF_TYPE_HARDWARE,
		  PERF_COUNT_HW_INSTRUCTIONS },
		/* Lets tests run the perf code without hardware counters. */
		{ "perf-page-faults", PT_FROM_PERF, PERF_TYPE_SOFTWARE,
		  PERF_COUNT_SW_PAGE_FAULTS },
	};

	for (size_t i = 0; i < sizeof counters / sizeof *counters; i++) {
		if (strcmp(counters[i].name, name) == 0)
			return &counters[i];
	}
	return NULL;
}

/*
 * Starts a PT_FROM_PERF counter, in user mode, on the calling thread and, with
 * `later_threads`, on those it starts. Returns a descriptor, or -1 with errno.
 */
static inline int pt_counter_open(const struct pt_counter *counter,
                                  bool later_threads)
{
	struct perf_event_attr event = {
		.type = counter->perf_type,
		.size = sizeof event,
		.config = counter->perf_event,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.inherit = later_threads,
	};
	unsigned char *flags = (unsigned char *)&event +
	                       offsetof(struct perf_event_attr, read_format) +
	                       sizeof event.read_format;

	flags[INHERIT_THREAD_BIT / 8] |= later_threads
	                                 << INHERIT_THREAD_BIT % 8;
	return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1,
	                    PERF_FLAG_FD_CLOEXEC);
}

#endif
