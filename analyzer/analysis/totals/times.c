#include "analysis/totals/times.h"

#include "base/heap.h"
#include "base/memory.h"
#include "model/walk.h"

struct work_state {
	uint32_t spawner; /* the parent of its exec chain */
	int32_t running_children;
	bool running;
};

/*
 * Visits all starts and ends in time order. `clock` holds the three times of an
 * imaginary process that has worked since the beginning. A real process
 * subtracts the clock when it starts working and adds it when it stops, so each
 * event takes constant time.
 */
struct time_sweep {
	const struct run *run;
	struct times times;
	struct work_state *states; /* by process */
	struct heap ends;          /* of the running processes */
	int64_t workers;
	struct process_time clock;
	double weighted_ns;
};

static inline void advance(struct time_sweep *sweep, int64_t now)
{
	int64_t elapsed = now - sweep->clock.self_ns;

	sweep->clock.self_ns = now;
	if (sweep->workers == 0)
		return;
	sweep->times.busy_ns += elapsed;
	sweep->weighted_ns += (double)elapsed / (double)sweep->workers;
	sweep->clock.weighted_ns = (int64_t)(sweep->weighted_ns + 0.5);
	if (sweep->workers == 1)
		sweep->clock.alone_ns += elapsed;
}

static bool works(const struct work_state *state)
{
	return state->running && state->running_children <= 0;
}

static inline void update(struct time_sweep *sweep, uint32_t id, bool running,
                          int more_children)
{
	struct work_state *state = &sweep->states[id];
	struct process_time *time = &sweep->times.of[id];
	int64_t change = -(int64_t)works(state);

	state->running = running;
	state->running_children += more_children;
	change += works(state);
	if (change == 0)
		return;

	sweep->workers += change;
	time->self_ns -= change * sweep->clock.self_ns;
	time->weighted_ns -= change * sweep->clock.weighted_ns;
	time->alone_ns -= change * sweep->clock.alone_ns;
}

static inline void update_spawner(struct time_sweep *sweep, uint32_t id,
                                  int more_children)
{
	uint32_t spawner = sweep->states[id].spawner;

	if (spawner != NONE)
		update(sweep, spawner, sweep->states[spawner].running,
		       more_children);
}

static void end_until(struct time_sweep *sweep, int64_t ns)
{
	while (heap_due(&sweep->ends, ns)) {
		struct keyed end = heap_pop(&sweep->ends);
		struct process_time *time = &sweep->times.of[end.index];

		advance(sweep, end.key);
		update(sweep, end.index, false, 0);
		if (sweep->run->processes.items[end.index].successor == NONE)
			update_spawner(sweep, end.index, -1);
		/* Rounding may have added a nanosecond or two. */
		time->weighted_ns = MIN(time->weighted_ns, time->self_ns);
	}
}

static void start(struct time_sweep *sweep, uint32_t id)
{
	const struct process *process = &sweep->run->processes.items[id];
	int64_t end_ns = MAX(process->end_ns, process->start_ns);

	end_until(sweep, process->start_ns);
	advance(sweep, process->start_ns);
	update(sweep, id, true, 0);
	if (!process->in_place)
		update_spawner(sweep, id, 1);
	heap_push(&sweep->ends, end_ns, id);
}

struct times times_measure(const struct run *run)
{
	struct time_sweep sweep = {
		.run = run,
		.times.of = ALLOCATE(struct process_time, run->processes.count),
		.states = ALLOCATE(struct work_state, run->processes.count),
	};
	struct start_order order = start_order_of(run);

	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		sweep.states[id].spawner =
			process->in_place && process->parent != NONE
				? sweep.states[process->parent].spawner
				: process->parent;
	}
	for (uint32_t rank = 0; rank < run->processes.count; rank++)
		start(&sweep, start_order_at(order, rank));
	end_until(&sweep, INT64_MAX);

	VECTOR_RELEASE(&sweep.ends);
	free(sweep.states);
	free(order.sorted);
	return sweep.times;
}

void times_release(struct times *times)
{
	free(times->of);
	times->of = NULL;
}
