/*
 * Cargo starts a crate as soon as its dependencies have written their metadata,
 * before they generate code. This finds that moment: from the date of the
 * .rmeta file, or else from the start of the first crate that used it, or else
 * as a typical share of the crate's time.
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

static struct crate_timing *crate_at(struct step_graph *graph, uint32_t node)
{
	if (!graph->crates) {
		graph->crates =
			ALLOCATE(struct crate_timing, graph->nodes.count);
		for (size_t i = 0; i < graph->nodes.count; i++)
			graph->crates[i] = (struct crate_timing){ UNKNOWN, 1 };
	}
	return &graph->crates[node];
}

static void apply_hint(struct step_graph *graph, const struct run *run,
                       const struct hint *hint)
{
	uint32_t node = graph->node_of[hint->process];
	const struct node *step = &graph->nodes.items[node];

	if (step->kind == NODE_STEP && known(hint->metadata_ns))
		*crate_at(graph, node) = (struct crate_timing){
			MIN(MAX(run_process(run, hint->process)->start_ns +
			                hint->metadata_ns - step->start_ns,
			        0),
			    node_wall_ns(step)),
			hint->parallelism,
		};
}

/* The metadata must have existed when a crate that needs it started. */
static void bound_by_first_use(struct step_graph *graph, const struct run *run,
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
                   const struct file_dependencies *files)
{
	FOR_EACH (hint, &run->hints)
		apply_hint(graph, run, hint);
	FOR_EACH (edge, &files->edges) {
		if (edge->reason == REASON_METADATA)
			bound_by_first_use(graph, run, edge);
	}
}
