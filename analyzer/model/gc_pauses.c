#include "model/gc_pauses.h"

#include "base/memory.h"

struct indexed_pause {
	uint32_t process;
	int64_t start_ns;
	int64_t wall_ns;
	int64_t earlier_ns; /* the total of the process's earlier pauses */
};

struct gc_index {
	size_t count;
	struct indexed_pause pauses[];
};

static bool is_timed(const struct gc_pause *pause)
{
	return known(pause->start_ns) && known(pause->wall_ns);
}

static int compare_pauses(const void *left, const void *right)
{
	const struct gc_pause *a = left, *b = right;

	return COMPARE(a->process, b->process) ?: COMPARE(a->start_ns, b->start_ns) ?: COMPARE(a->wall_ns, b->wall_ns);
}

static bool overlap(const struct gc_pause *first, const struct gc_pause *second)
{
	return first->process == second->process && is_timed(first) &&
	       is_timed(second) &&
	       second->start_ns < first->start_ns + first->wall_ns;
}

void gc_pauses_join(struct run *run, bool join_unassigned)
{
	struct gc_pause *last = NULL;
	size_t kept = 0;

	VECTOR_SORT(&run->gc_pauses, compare_pauses);
	FOR_EACH (pause, &run->gc_pauses) {
		if (last && overlap(last, pause) &&
		    (join_unassigned || pause->process != NONE)) {
			int64_t end_ns = pause->start_ns + pause->wall_ns;
			last->wall_ns =
				MAX(last->wall_ns, end_ns - last->start_ns);
		} else {
			last = &run->gc_pauses.items[kept++];
			*last = *pause;
		}
	}
	run->gc_pauses.count = kept;
}

struct gc_index *gc_index_new(const struct run *run)
{
	struct gc_index *index = allocate(
		1, sizeof *index +
			   run->gc_pauses.count * sizeof(struct indexed_pause));
	const struct indexed_pause *last = NULL;

	FOR_EACH (pause, &run->gc_pauses) {
		if (!is_timed(pause))
			continue;

		struct indexed_pause *added = &index->pauses[index->count++];
		*added =
			(struct indexed_pause){ pause->process, pause->start_ns,
			                        pause->wall_ns, 0 };
		if (last && last->process == pause->process)
			added->earlier_ns =
				measure_add(last->earlier_ns, last->wall_ns);
		last = added;
	}
	return index;
}

/* The process's last pause that starts by `time_ns`, or NULL. */
static const struct indexed_pause *
last_pause_by(const struct gc_index *index, uint32_t process, int64_t time_ns)
{
	size_t low = 0, high = index->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const struct indexed_pause *pause = &index->pauses[middle];

		if (pause->process < process ||
		    (pause->process == process && pause->start_ns <= time_ns))
			low = middle + 1;
		else
			high = middle;
	}
	return low && index->pauses[low - 1].process == process
	               ? &index->pauses[low - 1]
	               : NULL;
}

static int64_t paused_until(const struct gc_index *index, uint32_t process,
                            int64_t time_ns)
{
	const struct indexed_pause *pause =
		last_pause_by(index, process, time_ns);

	if (!pause)
		return 0;
	return measure_add(pause->earlier_ns,
	                   MIN(pause->wall_ns, time_ns - pause->start_ns));
}

int64_t gc_time_between(const struct gc_index *pauses, uint32_t process,
                        int64_t start_ns, int64_t end_ns)
{
	if (!last_pause_by(pauses, process, INT64_MAX))
		return UNKNOWN;
	return paused_until(pauses, process, end_ns) -
	       paused_until(pauses, process, start_ns);
}
