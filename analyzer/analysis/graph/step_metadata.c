/*
 * Cargo starts a crate once those it needs have written their metadata, which
 * they do before they generate code. This finds when that was.
 */

#include "analysis/graph/step_passes.h"
#include "base/memory.h"
#include "base/text.h"

/* The share of a library's time that usually precedes its metadata. */
#define PLAIN_SHARE 0.5
#define OPTIMIZED_SHARE 0.3

static double usual_share(const struct process *rustc)
{
	for (const char *const *word = rustc->args; *word; word++) {
		const char *level = text_after(*word, "opt-level=");

		if (level && *level != '0')
			return OPTIMIZED_SHARE;
		/* `cargo check` generates no code. */
		if (text_starts(*word, "--emit=") && !strstr(*word, "link"))
			return 1;
	}
	return PLAIN_SHARE;
}

static struct crate *crate_at(struct step_graph *graph, uint32_t node)
{
	if (!graph->crates) {
		graph->crates = ALLOCATE(struct crate, graph->nodes.count);
		for (size_t i = 0; i < graph->nodes.count; i++)
			graph->crates[i] = (struct crate){ UNKNOWN, 1 };
	}
	return &graph->crates[node];
}

static void take_clue(struct step_graph *graph, const struct hint *hint)
{
	uint32_t node = graph->node_of[hint->process];
	const struct node *step = &graph->nodes.items[node];

	if (step->kind == NODE_STEP && known(hint->metadata_ns))
		*crate_at(graph, node) = (struct crate){
			MIN(MAX(hint->metadata_ns - step->start_ns, 0),
			    node_wall_ns(step)),
			hint->parallelism,
		};
}

/* The metadata was there when a crate that needed it started. */
static void take_use(struct step_graph *graph, const struct run *run,
                     const struct edge *edge)
{
	const struct node *step = &graph->nodes.items[edge->from];
	int64_t *metadata_ns = &crate_at(graph, edge->from)->metadata_ns;
	int64_t used_ns =
		graph->nodes.items[edge->to].start_ns - step->start_ns;

	if (!known(*metadata_ns) && used_ns >= node_wall_ns(step)) {
		graph->guessed_metadata++;
		*metadata_ns = (int64_t)((double)node_wall_ns(step) *
		                         usual_share(step_command(run, step)));
	}
	*metadata_ns = MIN(known_or(*metadata_ns, used_ns), used_ns);
}

void find_metadata(struct step_graph *graph, const struct run *run,
                   const struct hints *hints,
                   const struct named_dependencies *named)
{
	for (size_t i = 0; hints && i < hints->list.count; i++)
		take_clue(graph, &hints->list.items[i]);
	FOR_EACH (edge, &named->edges) {
		if (edge->reason == REASON_METADATA)
			take_use(graph, run, edge);
	}
}
