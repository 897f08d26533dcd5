#include "analysis/totals/slowest.h"

#include "base/heap.h"
#include "base/memory.h"
#include "model/chain.h"

enum {
	/*
	 * Other programs are listed only if they took a tenth of the longest
	 * time.
	 */
	MINOR_WORK_RATIO = 10,
	/* A process is idle if it used the CPU for less of its time than this.
	 */
	IDLE_RATIO = 5,
};

static bool is_toolchain_step(const struct process *process)
{
	return is_toolchain_role(process->role) && process->role != ROLE_LTO &&
	       !process->forked;
}

static bool is_work(const struct run *run, const struct process *process,
                    struct process_time time)
{
	const struct process *parent = run_process(run, process->parent);

	/* A configure check counts once, however many processes it runs. */
	if (process->role == ROLE_PROBE)
		return !parent || parent->role != ROLE_PROBE;
	/* A make or a shell counts only if it spent most of the time itself. */
	return is_toolchain_step(process) ||
	       time.self_ns > process_wall_ns(process) / 2;
}

/*
 * Returns the longest image in an exec chain that did work and is not part of a
 * link, or NULL.
 */
static const struct process *working_image(const struct run *run,
                                           const struct times *times,
                                           const struct links *links,
                                           const struct process *image)
{
	const struct process *longest = NULL;

	for (; image; image = run_process(run, image->successor)) {
		uint32_t id = process_id(run, image);

		if (links->of[id] == NONE &&
		    is_work(run, image, times->of[id]) &&
		    (!longest ||
		     process_wall_ns(image) > process_wall_ns(longest)))
			longest = image;
	}
	return longest;
}

/*
 * Whether `reader` mostly waited for the command before it, as in `make | tee`
 * or as the assembler does under `gcc -pipe`. We do not see the pipe itself.
 */
static bool idled_behind(const struct run *run, const struct process *writer,
                         const struct process *reader)
{
	const struct process *parent = run_process(run, writer->parent);
	int64_t wall_ns = process_wall_ns(reader);

	if (!parent || !known(reader->cpu_ns) ||
	    (parent->role != ROLE_SHELL && parent->role != ROLE_DRIVER))
		return false;
	writer = chain_tail(run, writer);
	/* `gen a & gen b` overlaps too, and is idle on a busy machine. */
	return reader->first_child == NONE &&
	       reader->cpu_ns < wall_ns / IDLE_RATIO &&
	       writer->argv[0] != reader->argv[0] &&
	       writer->end_ns - reader->start_ns >
	               wall_ns - wall_ns / IDLE_RATIO;
}

bool *find_idle_readers(const struct run *run)
{
	bool *idle = ALLOCATE(bool, run->processes.count);

	FOR_EACH (writer, &run->processes) {
		const struct process *next =
			run_process(run, writer->next_sibling);

		if (next && !next->in_place)
			idle[writer->next_sibling] = idled_behind(
				run, writer, chain_tail(run, next));
	}
	return idle;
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

/* `id` is a link's outermost process, or the first image of an exec chain. */
static struct piece_of_work piece_at(const struct run *run,
                                     const struct times *times,
                                     const struct links *links, uint32_t id)
{
	if (links->of[id] != NONE)
		return piece_of_link(&links->list.items[links->of[id]]);

	const struct process *head = run_process(run, id);
	const struct process *image = working_image(run, times, links, head);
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

/* A link's time includes the images that replaced its outermost process. */
static void add_cpu_times(struct slowest *slowest, const struct run *run,
                          const struct links *links)
{
	int64_t *below_ns = ALLOCATE(int64_t, run->processes.count);

	for (uint32_t id = (uint32_t)run->processes.count; id-- > 0;) {
		const struct process *process = run_process(run, id);

		below_ns[id] = measure_add(below_ns[id], process->cpu_ns);
		if (process->parent != NONE)
			below_ns[process->parent] = measure_add(
				below_ns[process->parent], below_ns[id]);
	}
	for (size_t i = 0; i <= slowest->list.count; i++) {
		struct piece_of_work *piece = i < slowest->list.count
		                                      ? &slowest->list.items[i]
		                                      : &slowest->link;
		uint32_t id = piece->process;
		if (id == NONE)
			continue;

		uint32_t link = links->of[id],
			 next = run_process(run, id)->successor;
		int64_t cpu_ns =
			link != NONE
				? below_ns[links->list.items[link].process]
				: below_ns[id] -
					  (next != NONE ? below_ns[next] : 0);
		piece->cpu_ns =
			known(run_process(run, id)->cpu_ns) ? cpu_ns : UNKNOWN;
	}
	free(below_ns);
}

struct slowest slowest_of(const struct run *run, const struct times *times,
                          const struct links *links, size_t top)
{
	struct slowest slowest = { .link.process = NONE };
	struct heap longest = { 0 };
	bool *idle = find_idle_readers(run);

	FOR_EACH (link, &links->list) {
		top_push(&longest, top, link->wait_ns, link->process);
		if (link->wait_ns >= slowest.link.wall_ns)
			slowest.link = piece_of_link(link);
	}
	FOR_EACH (head, &run->processes) {
		const struct process *image =
			head->in_place ? NULL
				       : working_image(run, times, links, head);

		if (image && !idle[process_id(run, head)])
			top_push(&longest, top, process_wall_ns(image),
			         process_id(run, head));
	}

	top_sort(&longest);
	FOR_EACH (item, &longest)
		VECTOR_PUSH(&slowest.list,
		            piece_at(run, times, links, item->index));
	VECTOR_RELEASE(&longest);
	free(idle);
	add_cpu_times(&slowest, run, links);
	return slowest;
}

static bool look_alike(const struct process *a, const struct process *b)
{
	if (a->tool != b->tool || a->role != b->role || a->unit != b->unit)
		return false;
	for (size_t i = 0; !a->unit && (a->argv[i] || b->argv[i]); i++) {
		if (a->argv[i] != b->argv[i])
			return false;
	}
	return true;
}

void slowest_prune(struct slowest *slowest, const struct run *run)
{
	struct piece_of_work *kept = slowest->list.items;
	size_t count = 0;

	FOR_EACH (piece, &slowest->list) {
		const struct process *process =
			run_process(run, piece->process);
		bool keep =
			is_toolchain_step(process) ||
			piece->wall_ns >= kept[0].wall_ns / MINOR_WORK_RATIO;

		for (size_t i = 0; keep && i < count; i++)
			keep = !look_alike(process,
			                   run_process(run, kept[i].process));
		if (keep)
			kept[count++] = *piece;
	}
	slowest->list.count = count;
}
