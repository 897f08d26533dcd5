#include "analysis/totals/times.h"

#include "base/heap.h"
#include "base/memory.h"
#include "model/walk.h"

struct presence {
	uint32_t spawner; /* of its chain */
	int32_t running_children;
	bool running;
};

/*
 * Passes over all starts and ends in order. `clock` holds the times of one who
 * has worked from the beginning, so a process's are differences of its
 * readings.
 */
struct sweep {
	const struct run *run;
	struct times times;
	struct presence *presence;
	struct heap ends; /* of those running */
	int64_t workers;
	struct process_time clock;
	double weighted_ns;
};

static inline void advance(struct sweep *sweep, int64_t now)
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

static bool works(const struct presence *presence)
{
	return presence->running && presence->running_children <= 0;
}

static inline void update(struct sweep *sweep, uint32_t id, bool running,
                          int more_children)
{
	struct presence *presence = &sweep->presence[id];
	struct process_time *time = &sweep->times.of[id];
	int64_t change = -(int64_t)works(presence);

	presence->running = running;
	presence->running_children += more_children;
	change += works(presence);
	if (change == 0)
		return;

	sweep->workers += change;
	time->self_ns -= change * sweep->clock.self_ns;
	time->weighted_ns -= change * sweep->clock.weighted_ns;
	time->alone_ns -= change * sweep->clock.alone_ns;
}

static inline void tell_spawner(struct sweep *sweep, uint32_t id,
                                int more_children)
{
	uint32_t spawner = sweep->presence[id].spawner;

	if (spawner != NONE)
		update(sweep, spawner, sweep->presence[spawner].running,
		       more_children);
}

static void end_until(struct sweep *sweep, int64_t ns)
{
	while (heap_due(&sweep->ends, ns)) {
		struct keyed end = heap_pop(&sweep->ends);
		struct process_time *time = &sweep->times.of[end.index];

		advance(sweep, end.key);
		update(sweep, end.index, false, 0);
		if (sweep->run->processes.items[end.index].successor == NONE)
			tell_spawner(sweep, end.index, -1);
		/* Rounding may have added a nanosecond or two. */
		time->weighted_ns = MIN(time->weighted_ns, time->self_ns);
	}
}

static void start(struct sweep *sweep, uint32_t id)
{
	const struct process *process = &sweep->run->processes.items[id];
	int64_t end_ns = MAX(process->end_ns, process->start_ns);

	end_until(sweep, process->start_ns);
	advance(sweep, process->start_ns);
	update(sweep, id, true, 0);
	if (!process->in_place)
		tell_spawner(sweep, id, 1);
	heap_push(&sweep->ends, end_ns, id);
}

static void find_spawners(struct sweep *sweep)
{
	FOR_EACH (process, &sweep->run->processes) {
		uint32_t spawner = process->parent;

		if (process->in_place && spawner != NONE)
			spawner = sweep->presence[spawner].spawner;
		sweep->presence[process_id(sweep->run, process)].spawner =
			spawner;
	}
}

struct times times_measure(const struct run *run)
{
	struct sweep sweep = {
		.run = run,
		.times.of = ALLOCATE(struct process_time, run->processes.count),
		.presence = ALLOCATE(struct presence, run->processes.count),
	};
	struct start_order order = start_order_of(run);

	find_spawners(&sweep);
	for (uint32_t rank = 0; rank < run->processes.count; rank++)
		start(&sweep, start_order_at(order, rank));
	end_until(&sweep, INT64_MAX);

	VECTOR_RELEASE(&sweep.ends);
	free(sweep.presence);
	free(order.sorted);
	return sweep.times;
}

void times_release(struct times *times)
{
	free(times->of);
	times->of = NULL;
}
