#include "analysis/slowest.h"

#include "base/heap.h"

/* A make or a shell counts only where it spent the time itself. */
static bool is_work(const struct process *process, struct process_time time)
{
	switch (process->role) {
	case ROLE_PREPROCESS:
	case ROLE_COMPILE:
	case ROLE_ASSEMBLE:
	case ROLE_ARCHIVE:
		if (!process->forked)
			return true;
		break;
	default:
		break;
	}
	return time.self_ns > process_wall_ns(process) / 2;
}

/* The longest image of a chain that did work outside a link, or NULL. */
static const struct process *working_image(const struct run *run,
                                           const struct times *times,
                                           const struct links *links,
                                           const struct process *image)
{
	const struct process *longest = NULL;

	for (; image; image = run_process(run, image->successor)) {
		uint32_t id = process_id(run, image);

		if (links->of[id] == NONE && is_work(image, times->of[id]) &&
		    (!longest ||
		     process_wall_ns(image) > process_wall_ns(longest)))
			longest = image;
	}
	return longest;
}

/* Keeps the `top` longest in a heap, by the id of a chain's head or a link. */
struct contest {
	struct heap longest;
	size_t top;
	size_t entries;
};

static void enter(struct contest *contest, int64_t wall_ns, uint32_t id)
{
	contest->entries++;
	if (contest->longest.count == contest->top) {
		if (!heap_due(&contest->longest, wall_ns - 1))
			return;
		heap_pop(&contest->longest);
	}
	heap_push(&contest->longest, wall_ns, id);
}

static struct piece_of_work piece_of_link(const struct link *link)
{
	return (struct piece_of_work){
		.process = link->linker,
		.waiter = link->waiter,
		.wall_ns = link->wait_ns,
		.max_rss_bytes = link->max_rss_bytes,
		.waiter_rss_bytes = link->waiter_rss_bytes,
		.rss_is_bound = link->rss_is_bound,
	};
}

static struct piece_of_work piece_of_image(const struct run *run,
                                           const struct process *head,
                                           const struct process *image)
{
	return (struct piece_of_work){
		.process = process_id(run, image),
		.waiter = head->parent,
		.wall_ns = process_wall_ns(image),
		.max_rss_bytes = image->max_rss_bytes,
		.waiter_rss_bytes =
			head->parent == NONE ? UNKNOWN : head->parent_rss_bytes,
		.rss_is_bound = image->rss_is_bound,
	};
}

struct slowest slowest_of(const struct run *run, const struct times *times,
                          const struct links *links, size_t top)
{
	struct contest contest = { .top = top };

	FOR_EACH (link, &links->list)
		enter(&contest, link->wait_ns, link->process);
	FOR_EACH (head, &run->processes) {
		const struct process *image =
			head->in_place ? NULL
				       : working_image(run, times, links, head);

		if (image)
			enter(&contest, process_wall_ns(image),
			      process_id(run, head));
	}

	struct slowest slowest = { .count = contest.entries };
	VECTOR_RESERVE(&slowest.list, contest.longest.count);
	slowest.list.count = contest.longest.count;
	while (contest.longest.count > 0) {
		uint32_t id = heap_pop(&contest.longest).index;
		const struct process *head = run_process(run, id);

		slowest.list.items[contest.longest.count] =
			links->of[id] != NONE
				? piece_of_link(
					  &links->list.items[links->of[id]])
				: piece_of_image(run, head,
		                                 working_image(run, times,
		                                               links, head));
	}
	VECTOR_RELEASE(&contest.longest);
	return slowest;
}
