/*
 * Follows each file's readers, and the readers of their outputs, in order of
 * start. Once a search has narrowed to one step, the rest is that step's own
 * total, which we found before. So a deep chain is walked only once.
 */

#include "analysis/rebuilds/touch_costs.h"

#include "base/heap.h"
#include "base/memory.h"
#include "base/text.h"

/* The steps that one search reached. */
struct fallout {
	int64_t cpu_ns;
	uint32_t steps;    /* 0 until it is known */
	uint32_t earliest; /* the first of them to start */
};

struct touch_search {
	const struct observed *observed;
	/* By node: a list of the reads of its outputs. */
	uint32_t *first_read;
	uint32_t *next_read;
	struct fallout *of_step;
	struct heap pending;
	uint32_t *reached_in; /* by node: the last search to reach it */
	uint32_t number;
};

static void reach(struct touch_search *search, uint32_t step)
{
	if (search->reached_in[step] != search->number)
		heap_push(&search->pending, step, step);
	search->reached_in[step] = search->number;
}

static void list_reads(struct touch_search *search, size_t nodes)
{
	const struct observed *observed = search->observed;

	memset(search->first_read, 0xff, nodes * sizeof(uint32_t));
	for (uint32_t id = 0; id < observed->reads.count; id++) {
		uint32_t source =
			read_source(observed, &observed->reads.items[id]);

		if (source == NONE)
			continue;
		search->next_read[id] = search->first_read[source];
		search->first_read[source] = id;
	}
}

static void reach_followers(struct touch_search *search, uint32_t step)
{
	for (uint32_t id = search->first_read[step]; id != NONE;
	     id = search->next_read[id])
		reach(search, search->observed->reads.items[id].step);
}

/* Adds up the steps that have been reached, and all that follow from them. */
static struct fallout finish_search(struct touch_search *search)
{
	struct fallout total = { .earliest = NONE };
	uint32_t latest = 0;

	while (search->pending.count > 0) {
		uint32_t step = heap_pop(&search->pending).index;
		struct fallout part = search->of_step[step];

		/* A long step may read what a later one wrote, so we check that
		 * `part` has none of the steps that we have counted. */
		if (search->pending.count > 0 || part.steps == 0 ||
		    (total.steps > 0 && part.earliest <= latest)) {
			part = (struct fallout){
				search->observed->steps[step].cpu_ns, 1, step
			};
			reach_followers(search, step);
		}
		total.cpu_ns = measure_add(total.cpu_ns, part.cpu_ns);
		total.steps += part.steps;
		total.earliest = MIN(total.earliest, part.earliest);
		latest = MAX(latest, step);
	}
	search->number++;
	return total;
}

static struct fallout touch(struct touch_search *search,
                            const struct observed_file *file)
{
	FOR_IDS (id, file->reads) {
		const struct observed_read *read =
			&search->observed->reads.items[id];

		if (!read->alias)
			reach(search, read->step);
	}
	return finish_search(search);
}

static bool is_system_file(const char *path)
{
	static const char *const dirs[] = {
		"/usr/include/",
		"/usr/lib",
		"/usr/share/",
		"/usr/bin/",
		"/usr/local/include/",
		"/usr/local/lib",
		"/lib/",
		"/lib64/",
		"/bin/",
		"/etc/",
		"/nix/store/",
	};

	for (size_t i = 0; i < COUNT_OF(dirs); i++) {
		if (text_starts(path, dirs[i]))
			return true;
	}
	return false;
}

struct rebuilds touch_costs_of(const struct step_graph *graph,
                               const struct observed *observed)
{
	struct rebuilds costs = { 0 };

	if (!observed->steps)
		return costs;

	struct touch_search search = {
		.observed = observed,
		.first_read = ALLOCATE(uint32_t, graph->nodes.count),
		.next_read = ALLOCATE(uint32_t, observed->reads.count),
		.of_step = ALLOCATE(struct fallout, graph->nodes.count),
		.reached_in = ALLOCATE(uint32_t, graph->nodes.count),
		.number = 1,
	};
	list_reads(&search, graph->nodes.count);
	for (uint32_t step = (uint32_t)graph->nodes.count; step-- > 0;) {
		reach(&search, step);
		search.of_step[step] = finish_search(&search);
	}
	for (uint32_t id = 0; id < observed->files.count; id++) {
		const struct observed_file *file = &observed->files.items[id];

		if (file->written || is_system_file(file->path))
			continue;

		struct fallout total = touch(&search, file);
		if (total.steps > 0)
			VECTOR_PUSH(&costs.causes,
			            (struct rebuild_cause){
					    id, NONE, REBUILD_CHANGED,
					    total.steps, total.cpu_ns });
	}
	VECTOR_SORT(&costs.causes, compare_causes);
	VECTOR_RELEASE(&search.pending);
	free(search.reached_in);
	free(search.of_step);
	free(search.first_read);
	free(search.next_read);
	return costs;
}
