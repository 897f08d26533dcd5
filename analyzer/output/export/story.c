#include "output/export/story.h"

#include "analysis/times.h"

struct story story_of(const struct run *run, const struct clues *clues)
{
	struct times times = times_measure(run);
	struct story story = {
		.graph = step_graph_of(run, clues),
		.links = links_find(run),
	};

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
	critical_path_release(&story->path);
	links_release(&story->links);
}
