#include "analysis/findings/declared.h"

#include "base/path.h"
#include "base/text.h"

enum build_language language_of(const struct analysis *analysis, uint32_t node)
{
	const struct step_graph *graph = &analysis->graph;
	uint32_t group = node_launcher(graph, &graph->nodes.items[node]);
	const struct process *tool =
		group == NONE ? NULL
			      : run_process(analysis->run,
	                                    graph->groups.items[group].process);

	FOR_EACH (file, &analysis->observed.files) {
		if (strstr(file->path, "/CMakeFiles/"))
			return LANGUAGE_CMAKE;
	}
	if (!tool || !tool->tool)
		return LANGUAGE_OTHER;
	return strstr(tool->tool, "make")    ? LANGUAGE_MAKE
	       : strstr(tool->tool, "ninja") ? LANGUAGE_NINJA
	                                     : LANGUAGE_OTHER;
}

const char *quote_file(struct finder *finder, const struct analysis *analysis,
                       uint32_t file)
{
	const struct observed_file *found =
		&analysis->observed.files.items[file];

	return quote_name(finder,
	                  path_below(found->path, analysis->run->cwd)
	                          ?: found->path,
	                  found->writing_process);
}

const char *quote_node(struct finder *finder, const struct analysis *analysis,
                       uint32_t node)
{
	const struct node *step = &analysis->graph.nodes.items[node];
	const char *target = node_target_name(analysis->run, step);
	uint32_t output = analysis->rebuilds.steps[node].output;

	return target           ? quote_name(finder, target, step->process)
	       : output != NONE ? quote_file(finder, analysis, output)
	                        : quote_command(finder, step->process);
}
