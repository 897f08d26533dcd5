/*
 * Cargo starts a crate once those it needs have written their metadata, which
 * they do before they generate code. This finds when that was.
 */

#include "analysis/step_passes.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/walk.h"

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

static int64_t written_after_ns(const struct run *run,
                                const struct clues *clues,
                                const struct node *step)
{
	const struct process *head = run_process(run, step->process);

	for (const struct process *process = head; process;
	     process = walk_below(run, head, process)) {
		for (const struct clue *clue =
		             clues_first(clues, process_id(run, process));
		     clue; clue = clues_next(clues, clue)) {
			if (known(clue->metadata_ns))
				return MAX(0,
				           clue->metadata_ns - step->start_ns);
		}
	}
	return UNKNOWN;
}

/* The first crate that needed it began `until_used_ns` after it. */
static int64_t time_to_metadata(struct step_graph *graph, const struct run *run,
                                const struct clues *clues, uint32_t index,
                                int64_t until_used_ns)
{
	const struct node *step = &graph->nodes.items[index];
	int64_t wall_ns = node_wall_ns(step);
	int64_t written_ns = written_after_ns(run, clues, step);

	if (known(written_ns) || until_used_ns < wall_ns)
		return MIN(known_or(written_ns, wall_ns),
		           MIN(until_used_ns, wall_ns));
	graph->guessed_metadata++;
	return (int64_t)((double)wall_ns *
	                 usual_share(step_command(run, step)));
}

void find_metadata(struct step_graph *graph, const struct run *run,
                   const struct clues *clues,
                   const struct named_dependencies *named)
{
	const struct node *nodes = graph->nodes.items;

	FOR_EACH (edge, &named->edges) {
		if (edge->reason != REASON_METADATA)
			continue;
		if (!graph->metadata_ns) {
			graph->metadata_ns =
				ALLOCATE(int64_t, graph->nodes.count);
			for (size_t i = 0; i < graph->nodes.count; i++)
				graph->metadata_ns[i] = UNKNOWN;
		}
		if (!known(graph->metadata_ns[edge->from]))
			graph->metadata_ns[edge->from] = time_to_metadata(
				graph, run, clues, edge->from,
				nodes[edge->to].start_ns -
					nodes[edge->from].start_ns);
	}
}
