#include "analysis/times.h"

#include "base/memory.h"

struct moment {
	int64_t ns;
	uint32_t process;
};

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
	VECTOR(struct moment) ends; /* a heap of those running */
	int64_t workers;
	struct process_time clock;
	double weighted_ns;
};

static void push_end(struct sweep *sweep, struct moment end)
{
	VECTOR_PUSH(&sweep->ends, end);

	struct moment *heap = sweep->ends.items;
	size_t at = sweep->ends.count - 1;
	for (; at > 0 && heap[(at - 1) / 2].ns > end.ns; at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = end;
}

static struct moment pop_end(struct sweep *sweep)
{
	struct moment *heap = sweep->ends.items;
	size_t count = --sweep->ends.count, at = 0;
	struct moment first = heap[0], last = heap[count];

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count &&
		         heap[child + 1].ns < heap[child].ns;
		if (last.ns <= heap[child].ns)
			break;
		heap[at] = heap[child];
	}
	heap[at] = last;
	return first;
}

static void advance(struct sweep *sweep, int64_t now)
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

static void update(struct sweep *sweep, uint32_t id, bool running,
                   int more_children)
{
	struct presence *presence = &sweep->presence[id];
	struct process_time *time = &sweep->times.of[id];
	int64_t change = -(int64_t)works(presence);

	presence->running = running;
	presence->running_children += more_children;
	change += works(presence);

	sweep->workers += change;
	time->self_ns -= change * sweep->clock.self_ns;
	time->weighted_ns -= change * sweep->clock.weighted_ns;
	time->alone_ns -= change * sweep->clock.alone_ns;
}

static void tell_spawner(struct sweep *sweep, uint32_t id, int more_children)
{
	uint32_t spawner = sweep->presence[id].spawner;

	if (spawner != NONE)
		update(sweep, spawner, sweep->presence[spawner].running,
		       more_children);
}

static void end_until(struct sweep *sweep, int64_t ns)
{
	while (sweep->ends.count > 0 && sweep->ends.items[0].ns <= ns) {
		struct moment end = pop_end(sweep);
		struct process_time *time = &sweep->times.of[end.process];

		advance(sweep, end.ns);
		update(sweep, end.process, false, 0);
		if (sweep->run->processes.items[end.process].successor == NONE)
			tell_spawner(sweep, end.process, -1);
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
	push_end(sweep, (struct moment){ end_ns, id });
}

static int by_time(const void *left, const void *right)
{
	const struct moment *a = left, *b = right;
	return COMPARE(a->ns, b->ns);
}

static void start_all_sorted(struct sweep *sweep)
{
	const struct run *run = sweep->run;
	VECTOR(struct moment) starts = { 0 };

	VECTOR_RESERVE(&starts, run->processes.count);
	FOR_EACH (process, &run->processes)
		VECTOR_PUSH(&starts,
		            (struct moment){ process->start_ns,
		                             process_id(run, process) });
	VECTOR_SORT(&starts, by_time);
	FOR_EACH (moment, &starts)
		start(sweep, moment->process);
	VECTOR_RELEASE(&starts);
}

/* Returns whether the processes are in order of their start, as is usual. */
static bool find_spawners(struct sweep *sweep)
{
	int64_t latest = INT64_MIN;
	bool ordered = true;

	FOR_EACH (process, &sweep->run->processes) {
		uint32_t spawner = process->parent;

		if (process->in_place && spawner != NONE)
			spawner = sweep->presence[spawner].spawner;
		sweep->presence[process_id(sweep->run, process)].spawner =
			spawner;
		ordered &= process->start_ns >= latest;
		latest = process->start_ns;
	}
	return ordered;
}

struct times times_measure(const struct run *run)
{
	struct sweep sweep = {
		.run = run,
		.times.of = ALLOCATE(struct process_time, run->processes.count),
		.presence = ALLOCATE(struct presence, run->processes.count),
	};

	if (find_spawners(&sweep)) {
		for (uint32_t id = 0; id < run->processes.count; id++)
			start(&sweep, id);
	} else {
		start_all_sorted(&sweep);
	}
	end_until(&sweep, INT64_MAX);

	VECTOR_RELEASE(&sweep.ends);
	free(sweep.presence);
	return sweep.times;
}

void times_release(struct times *times)
{
	free(times->of);
	times->of = NULL;
}
