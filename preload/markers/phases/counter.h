#ifndef PT_MARKERS_PHASES_COUNTER_H
#define PT_MARKERS_PHASES_COUNTER_H

/* --counter, for each thread and for the whole image. */

#include <stdbool.h>
#include <stdint.h>

/* An open perf event. A zeroed struct means none. */
struct perf_counter {
	int descriptor;
	uint64_t id;     /* detects that the program reused the descriptor */
	uint64_t origin; /* the thread's count before it was opened */
	const volatile struct perf_event_mmap_page *page; /* or NULL */
};

extern bool counting;

/* If `name` cannot be counted, records a note and leaves `counting` false. */
void counter_start(const char *name);
void counter_after_fork(void);
void counter_before_end(bool exiting);

void counter_thread_start(struct perf_counter *perf);
void counter_thread_stop(struct perf_counter *perf);

/* counter_thread_stop() for a forked child, which does not inherit `page`. */
void counter_thread_forget(struct perf_counter *perf);

/* The calling thread's count, or PT_UNMEASURED. */
uint64_t counter_read(const struct perf_counter *perf);

#endif
