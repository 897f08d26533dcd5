#include "analysis/findings/declared.h"

#include "base/path.h"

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
