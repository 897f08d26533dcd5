/* Who held the memory when each slice of the curve was at its highest. */

#include "analysis/totals/memory_use.h"
#include "base/memory.h"

struct moment_search {
	struct slicing slicing;
	int64_t *highest;  /* by slice */
	size_t next_slice; /* the first that has no moment yet */
	moment_visitor *visit;
	void *context;

	struct memory_change last;
	struct holders live; /* in no order */
	uint32_t *place;     /* by process: its index in `live` */
	struct holders sorted;
};

/* Gives the present state the slices, up to `last_slice`, that peak in it. */
static void offer_state(struct moment_search *search, size_t last_slice)
{
	size_t first = search->next_slice;

	while (search->next_slice <= last_slice &&
	       search->highest[search->next_slice] == search->last.total_bytes)
		search->next_slice++;
	if (search->next_slice == first)
		return;

	search->sorted.list.count = 0;
	FOR_EACH (holder, &search->live.list)
		VECTOR_PUSH(&search->sorted.list, *holder);
	holders_sort(&search->sorted);
	search->visit(
		&(struct memory_moment){
			.time_ns = search->last.time_ns,
			.slices = search->next_slice - first,
			.total_bytes = search->last.total_bytes,
			.holders = &search->sorted,
		},
		search->context);
}

static void apply_change(const struct memory_change *change, void *context)
{
	struct moment_search *search = context;
	struct holders *live = &search->live;
	uint32_t *place = &search->place[change->process];

	if (search->last.settled)
		offer_state(search, slice_at(search->slicing, change->time_ns));
	search->last = *change;

	if (change->bytes_before == 0) {
		*place = (uint32_t)live->list.count;
		VECTOR_PUSH(&live->list, (struct holder){ change->process, 0 });
	}
	live->list.items[*place].bytes = change->bytes;
	if (change->bytes == 0) {
		struct holder moved = live->list.items[--live->list.count];

		live->list.items[*place] = moved;
		search->place[moved.process] = *place;
	}
}

void holders_over_time(const struct run *run, size_t count,
                       moment_visitor *visit, void *context)
{
	struct moment_search search = {
		.slicing = slicing_of(run, count),
		.highest = ALLOCATE(int64_t, count),
		.visit = visit,
		.context = context,
		.last.settled = true,
		.place = ALLOCATE(uint32_t, run->processes.count),
	};

	memory_over_time(run, search.highest, count);
	memory_replay(run, apply_change, &search);
	offer_state(&search, count - 1);
	free(search.highest);
	free(search.place);
	VECTOR_RELEASE(&search.live.list);
	VECTOR_RELEASE(&search.sorted.list);
}
