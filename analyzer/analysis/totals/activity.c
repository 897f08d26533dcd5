#include "analysis/totals/activity.h"

#include "base/memory.h"
#include "model/chain.h"

/* Rates add up in constant time: a rise at a start, and a fall at an end. */
struct canvas {
	struct activity *slices; /* for the slices that a rate covers in part */
	struct activity *rises;  /* from each slice on */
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

static inline void rise(struct canvas *canvas, int64_t time_ns, double cores,
                        double running)
{
	double place = (double)MAX(time_ns, 0) * canvas->slices_per_ns;

	if (place >= (double)canvas->count)
		return;

	size_t slice = (size_t)place;
	double part = (double)(slice + 1) - place;
	canvas->slices[slice].cores += part * cores;
	canvas->slices[slice].running += part * running;
	canvas->rises[slice + 1].cores += cores;
	canvas->rises[slice + 1].running += running;
}

static void paint(struct canvas *canvas, int64_t start_ns, int64_t end_ns,
                  struct activity rate)
{
	rise(canvas, start_ns, rate.cores, rate.running);
	rise(canvas, end_ns, -rate.cores, -rate.running);
}

/* Returns the time with no running child, and paints it on any canvas. */
static int64_t paint_self(struct canvas *canvas, const struct run *run,
                          const struct process *process, double cores)
{
	const struct process *child = run_process(run, process->first_child);
	int64_t self_ns = 0;

	for (int64_t from = process->start_ns; from < process->end_ns;) {
		int64_t to = child ? MIN(child->start_ns, process->end_ns)
		                   : process->end_ns;

		if (to > from) {
			self_ns += to - from;
			if (canvas)
				paint(canvas, from, to,
				      (struct activity){ cores, 1 });
		}
		if (!child || child->in_place)
			break;
		from = MAX(from, chain_tail(run, child)->end_ns);
		child = run_process(run, child->next_sibling);
	}
	return self_ns;
}

static void paint_process(struct canvas *canvas, const struct run *run,
                          const struct process *process)
{
	int64_t wall_ns = process_wall_ns(process);
	int64_t cpu_ns = known_or(process->cpu_ns, 0);

	if (wall_ns <= 0)
		return;
	if (process->first_child == NONE) {
		paint(canvas, process->start_ns, process->end_ns,
		      (struct activity){ (double)cpu_ns / (double)wall_ns, 1 });
		return;
	}

	int64_t self_ns = paint_self(NULL, run, process, 0);
	/* More than one core's worth may have been used beside its children. */
	int64_t own_ns = 2 * self_ns >= wall_ns ? cpu_ns : MIN(cpu_ns, self_ns);
	if (self_ns > 0)
		paint_self(canvas, run, process,
		           (double)own_ns / (double)self_ns);
	if (cpu_ns > own_ns)
		paint(canvas, process->start_ns, process->end_ns,
		      (struct activity){
			      (double)(cpu_ns - own_ns) / (double)wall_ns, 0 });
}

void activity_over_time(const struct run *run, struct activity *slices,
                        size_t count)
{
	struct canvas canvas = {
		.slices = slices,
		.rises = ALLOCATE(struct activity, count + 1),
		.count = count,
		.slices_per_ns = (double)count / (double)run_span_ns(run),
	};
	struct activity level = { 0 };

	for (size_t i = 0; i < count; i++)
		slices[i] = level;
	FOR_EACH (process, &run->processes)
		paint_process(&canvas, run, process);
	for (size_t i = 0; i < count; i++) {
		level.cores += canvas.rises[i].cores;
		level.running += canvas.rises[i].running;
		slices[i].cores = MAX(0, slices[i].cores + level.cores);
		slices[i].running = MAX(0, slices[i].running + level.running);
	}
	free(canvas.rises);
}
