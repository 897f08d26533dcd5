#include "output/export/story.h"

#include "analysis/graph/step_name.h"
#include "analysis/totals/times.h"
#include "base/memory.h"

static void name_steps(struct story *story, const struct run *run)
{
	struct mentions scratch = { 0 };

	story->names = ALLOCATE(const char *, story->graph.nodes.count);
	for (size_t id = 0; id < story->graph.nodes.count; id++) {
		const struct node *node = &story->graph.nodes.items[id];

		if (node->kind == NODE_STEP)
			story->names[id] = pool_intern(
				&story->strings,
				step_name_of(run, node, &scratch).text);
	}
	mentions_release(&scratch);
}

struct story story_of(const struct run *run, const struct hints *hints)
{
	struct times times = times_measure(run);
	struct story story = {
		.graph = step_graph_of(run, hints),
		.links = links_find(run),
	};

	name_steps(&story, run);
	story.path = critical_path_of(run, &story.graph);
	story.findings = findings_of(&(struct evidence){
		.run = run,
		.times = &times,
		.links = &story.links,
		.graph = &story.graph,
		.path = &story.path,
	});
	times_release(&times);
	return story;
}

void story_release(struct story *story)
{
	step_graph_release(&story->graph);
	free(story->names);
	pool_release(&story->strings);
	critical_path_release(&story->path);
	links_release(&story->links);
}
