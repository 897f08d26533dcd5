#ifndef PT_MARKERS_PHASES_COUNTER_H
#define PT_MARKERS_PHASES_COUNTER_H

/* --counter, for each thread and for the whole image. */

#include <stdbool.h>
#include <stdint.h>

/* An open perf event. A zeroed one is none. */
struct perf_counter {
	int descriptor;
	uint64_t id; /* tells it from what the program may put there instead */
	uint64_t origin; /* what its thread had counted before */
	const volatile struct perf_event_mmap_page *page; /* or NULL */
};

extern bool counting;

/* Stands aside, with a note, if `name` cannot be counted. */
void counter_start(const char *name);
void counter_after_fork(void);
void counter_before_end(bool exiting);

void counter_thread_start(struct perf_counter *perf);
void counter_thread_stop(struct perf_counter *perf);

/* Stops it in the child of a fork, which has not inherited the page. */
void counter_thread_forget(struct perf_counter *perf);

/* The calling thread's count, or PT_UNMEASURED. */
uint64_t counter_read(const struct perf_counter *perf);

#endif
