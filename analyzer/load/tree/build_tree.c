#include "load/tree/build_tree.h"

#include "io/disk_budget.h"
#include "load/tree/go_graph.h"
#include "load/tree/hints.h"
#include "load/tree/ninja/graph.h"
#include "load/tree/output_sizes.h"

#include <stdio.h>

void read_build_tree(struct run *run)
{
	struct tree_reader tree = { .run = run };

	if (!known(run->unix_ns))
		return;
	disk_budget_add_processes(run->processes.count);
	add_ninja_graphs(run, &tree);
	add_hints(run, &tree);
	add_output_sizes(run, &tree);
	if (tree.over_budget)
		fputs("phasetrace: warning: skipped some dependency files, "
		      "which are too large for so small a trace\n",
		      stderr);
	buffer_release(&tree.path);
}

static int by_process(const void *left, const void *right)
{
	const struct hint *a = left, *b = right;

	return COMPARE(a->process, b->process);
}

void complete_dependencies(struct run *run)
{
	if (!run->tree_read)
		read_build_tree(run);
	VECTOR_SORT(&run->hints, by_process);
	add_go_graphs(run);
}
