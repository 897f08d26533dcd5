#include "analysis/totals/activity.h"

#include "base/memory.h"
#include "model/chain.h"

/*
 * Sums rates over time slices. Adding an interval takes constant time: we
 * record a step up at its start and a step down at its end, and accumulate the
 * steps afterwards.
 */
struct rate_sums {
	struct activity *slices; /* what steps add to their own slice */
	struct activity *steps;  /* what they add to all later slices */
	size_t count;
	double slices_per_ns;
};

int64_t run_span_ns(const struct run *run)
{
	int64_t span_ns = MAX(run->wall_ns, 1);

	if (!run->launched || !known(run->wall_ns)) {
		FOR_EACH (process, &run->processes)
			span_ns = MAX(span_ns, process->end_ns);
	}
	return span_ns;
}

static inline void add_step(struct rate_sums *sums, int64_t time_ns,
                            double cores, double running)
{
	double position = (double)MAX(time_ns, 0) * sums->slices_per_ns;

	if (position >= (double)sums->count)
		return;

	size_t slice = (size_t)position;
	double part = (double)(slice + 1) - position;
	sums->slices[slice].cores += part * cores;
	sums->slices[slice].running += part * running;
	sums->steps[slice + 1].cores += cores;
	sums->steps[slice + 1].running += running;
}

static void add_interval(struct rate_sums *sums, int64_t start_ns,
                         int64_t end_ns, struct activity rate)
{
	add_step(sums, start_ns, rate.cores, rate.running);
	add_step(sums, end_ns, -rate.cores, -rate.running);
}

/*
 * Returns the time in which the process had no running child. Unless `sums` is
 * NULL, adds a rate of `cores` over that time.
 */
static int64_t add_self_time(struct rate_sums *sums, const struct run *run,
                             const struct process *process, double cores)
{
	const struct process *child = run_process(run, process->first_child);
	int64_t self_ns = 0;

	for (int64_t from = process->start_ns; from < process->end_ns;) {
		int64_t to = child ? MIN(child->start_ns, process->end_ns)
		                   : process->end_ns;

		if (to > from) {
			self_ns += to - from;
			if (sums)
				add_interval(sums, from, to,
				             (struct activity){ cores, 1 });
		}
		if (!child || child->in_place)
			break;
		from = MAX(from, chain_tail(run, child)->end_ns);
		child = run_process(run, child->next_sibling);
	}
	return self_ns;
}

static void add_process(struct rate_sums *sums, const struct run *run,
                        const struct process *process)
{
	int64_t wall_ns = process_wall_ns(process);
	int64_t cpu_ns = known_or(process->cpu_ns, 0);

	if (wall_ns <= 0)
		return;
	if (process->first_child == NONE) {
		add_interval(sums, process->start_ns, process->end_ns,
		             (struct activity){
				     (double)cpu_ns / (double)wall_ns, 1 });
		return;
	}

	int64_t self_ns = add_self_time(NULL, run, process, 0);
	/*
	 * A process that mostly ran alone gets all its CPU time there. Any
	 * other gets at most one core there, and the rest is spread over its
	 * whole life.
	 */
	int64_t own_ns = 2 * self_ns >= wall_ns ? cpu_ns : MIN(cpu_ns, self_ns);
	if (self_ns > 0)
		add_self_time(sums, run, process,
		              (double)own_ns / (double)self_ns);
	if (cpu_ns > own_ns)
		add_interval(sums, process->start_ns, process->end_ns,
		             (struct activity){ (double)(cpu_ns - own_ns) /
		                                        (double)wall_ns,
		                                0 });
}

void activity_over_time(const struct run *run, struct activity *slices,
                        size_t count)
{
	struct rate_sums sums = {
		.slices = slices,
		.steps = ALLOCATE(struct activity, count + 1),
		.count = count,
		.slices_per_ns = (double)count / (double)run_span_ns(run),
	};
	struct activity level = { 0 };

	for (size_t i = 0; i < count; i++)
		slices[i] = level;
	FOR_EACH (process, &run->processes)
		add_process(&sums, run, process);
	for (size_t i = 0; i < count; i++) {
		level.cores += sums.steps[i].cores;
		level.running += sums.steps[i].running;
		slices[i].cores = MAX(0, slices[i].cores + level.cores);
		slices[i].running = MAX(0, slices[i].running + level.running);
	}
	free(sums.steps);
}
