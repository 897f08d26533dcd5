/* The time that each thread, and all together, spent in any phase. */

#include "analysis/totals/phase_totals.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/gc_pauses.h"
#include "model/nesting.h"

#include <string.h>

/* A phase that has a start time and no parent. */
struct root_phase {
	uint32_t thread;
	const struct phase *phase;
};

struct thread_times {
	int64_t *of; /* by thread, and one more for phases without one */
	int64_t repeated_gc_ns; /* GC time in two overlapping roots */
};

static void add(int64_t *total, int64_t value)
{
	*total = measure_add(*total, value);
}

static int compare_roots(const void *left, const void *right)
{
	const struct root_phase *a = left, *b = right;

	return COMPARE(a->thread, b->thread)
	               ?: COMPARE(a->phase->start_ns, b->phase->start_ns);
}

/* Roots on one thread can overlap in part, and that time counts once. */
static void add_roots(struct thread_times *times, const struct run *run,
                      const struct root_phase *roots, size_t count)
{
	struct gc_index *pauses = gc_index_new(run);
	int64_t until_ns = UNKNOWN;

	for (size_t i = 0; i < count; i++) {
		const struct phase *phase = roots[i].phase;
		if (i > 0 && roots[i].thread != roots[i - 1].thread)
			until_ns = UNKNOWN;

		int64_t from_ns = MIN(MAX(until_ns, phase->start_ns),
		                      phase_end_ns(phase));
		until_ns = MAX(until_ns, phase_end_ns(phase));
		add(&times->of[roots[i].thread], phase_end_ns(phase) - from_ns);
		if (from_ns > phase->start_ns && phase->gc_ns > 0) {
			int64_t gc_ns =
				gc_time_between(pauses, phase->process,
			                        phase->start_ns, from_ns);
			add(&times->repeated_gc_ns, MIN(gc_ns, phase->gc_ns));
		}
	}
	free(pauses);
}

/* A sum of short calls, of which we do not know the enclosing phases. */
static bool is_unplaced_sum(const struct run *run, const struct phase *phase)
{
	return phase->summed && phase->parent == NONE && run->traced;
}

static struct thread_times time_threads(const struct run *run,
                                        const uint32_t *threads)
{
	uint32_t no_thread = (uint32_t)run->threads.count;
	struct thread_times times = { ALLOCATE(int64_t, no_thread + 1), 0 };
	VECTOR(struct root_phase) roots = { 0 };

	for (uint32_t id = 0; id <= no_thread; id++)
		times.of[id] = UNKNOWN;
	FOR_EACH (phase, &run->phases) {
		uint32_t thread = phase->thread == NONE
		                          ? no_thread
		                          : threads[phase->thread];

		if (is_unplaced_sum(run, phase)) {
			add(&times.of[thread], phase->self_ns);
			continue;
		}
		if (phase->summed_ns > 0)
			add(&times.of[thread], -phase->summed_ns);
		if (phase->parent != NONE || phase->overlaps)
			continue;
		if (thread != no_thread && phase_is_timed(phase))
			VECTOR_PUSH(&roots,
			            (struct root_phase){ thread, phase });
		else
			add(&times.of[thread], phase->wall_ns);
	}
	VECTOR_SORT(&roots, compare_roots);
	add_roots(&times, run, roots.items, roots.count);
	VECTOR_RELEASE(&roots);
	return times;
}

static int compare_threads(const void *left, const void *right)
{
	const struct thread_total *a = left, *b = right;

	return COMPARE(b->run_ns, a->run_ns) ?: COMPARE(a->process, b->process) ?: strcmp(a->name, b->name);
}

struct thread_totals thread_totals(const struct run *run)
{
	struct thread_total *sums =
		ALLOCATE(struct thread_total, run->threads.count);
	uint32_t *threads = threads_identify(run);
	int64_t *times = time_threads(run, threads).of;
	struct thread_totals totals = { 0 };

	for (uint32_t id = 0; id < run->threads.count; id++) {
		const struct thread *thread = &run->threads.items[id];
		struct thread_total *sum = &sums[threads[id]];

		if (threads[id] == id)
			*sum = (struct thread_total){ thread->name,
				                      thread->process, UNKNOWN,
				                      times[id], 0 };
		sum->run_ns = MAX(sum->run_ns, thread->run_ns);
	}
	FOR_EACH (phase, &run->phases) {
		if (phase->thread != NONE)
			sums[threads[phase->thread]].phases += phase->count;
	}
	/* Of two entries for one thread, only the first has a name. */
	for (size_t id = 0; id < run->threads.count; id++) {
		sums[id].run_ns = known_or(sums[id].run_ns, sums[id].phases_ns);
		if (sums[id].name)
			VECTOR_PUSH(&totals.rows, sums[id]);
	}
	free(times);
	free(threads);
	free(sums);
	VECTOR_SORT(&totals.rows, compare_threads);
	return totals;
}

/* Marks the descendants of each process that has a phase for its tools. */
static bool *find_awaited(const struct run *run)
{
	bool *waits = ALLOCATE(bool, run->processes.count);
	bool *awaited = ALLOCATE(bool, run->processes.count);

	FOR_EACH (phase, &run->phases) {
		if (phase->process != NONE && known(phase->wall_ns) &&
		    (text_starts(phase->name, "systool:") ||
		     text_equal(phase->name, "run_linker")))
			waits[phase->process] = true;
	}
	for (uint32_t id = 0; id < run->processes.count; id++) {
		uint32_t parent = run->processes.items[id].parent;

		awaited[id] =
			parent != NONE && (waits[parent] || awaited[parent]);
	}
	free(waits);
	return awaited;
}

struct phase_total phases_overall(const struct run *run)
{
	struct phase_total sum = blank_phase_total;
	uint32_t *threads = threads_identify(run);
	struct thread_times times = time_threads(run, threads);
	bool *awaited = find_awaited(run);

	FOR_EACH (phase, &run->phases)
		phase_total_add(&sum, phase,
		                phase->parent != NONE || phase->overlaps ||
		                        is_unplaced_sum(run, phase) ||
		                        (phase->process != NONE &&
		                         awaited[phase->process]));
	sum.name = "total";
	sum.count = sum.total_ns = sum.self_ns = sum.rss_growth_bytes = UNKNOWN;
	sum.max_heap_bytes = UNKNOWN;
	sum.gc_ns = measure_subtract(sum.gc_ns, times.repeated_gc_ns);
	add(&sum.total_ns, times.of[run->threads.count]);
	for (size_t id = 0; id < run->threads.count; id++) {
		uint32_t process = run->threads.items[id].process;

		if (process == NONE || !awaited[process])
			add(&sum.total_ns, times.of[id]);
	}
	free(awaited);
	free(times.of);
	free(threads);
	return sum;
}
