#include "analysis/longest_job.h"

#include "analysis/analysis.h"
#include "analysis/graph/step_name.h"
#include "base/text.h"

enum {
	/* The first screen always has room for so many, and for a link. */
	SURE_ROWS = 2
};

static uint32_t longest_step(const struct run *run,
                             const struct step_graph *graph)
{
	bool *idle = find_idle_readers(run);
	uint32_t longest = NONE;
	int64_t longest_ns = 0;

	for (uint32_t id = 0; id < graph->nodes.count; id++) {
		const struct node *node = &graph->nodes.items[id];

		if (node->kind == NODE_STEP && node->process != NONE &&
		    !idle[node->process] && node_wall_ns(node) > longest_ns) {
			longest = id;
			longest_ns = node_wall_ns(node);
		}
	}
	free(idle);
	return longest;
}

/* Whether a row is most of the job, or works on the file that it is named for.
 */
static bool stands_for(const struct analysis *analysis,
                       const struct piece_of_work *row,
                       const struct piece_of_work *job)
{
	const uint32_t *node_of = analysis->graph.node_of;

	return node_of[row->process] == node_of[job->process] &&
	       (2 * row->wall_ns >= job->wall_ns ||
	        text_equal(run_process(analysis->run, row->process)->unit,
	                   job->job));
}

static struct piece_of_work piece_of_step(struct analysis *analysis,
                                          uint32_t step)
{
	const struct run *run = analysis->run;
	const struct node *node = &analysis->graph.nodes.items[step];
	const struct process *head = run_process(run, node->process);
	struct file_refs scratch = { 0 };
	struct piece_of_work piece = {
		.process = process_id(run, step_command(run, node)),
		.waiter = head->parent,
		.job = pool_intern(&analysis->strings,
		                   step_name_of(run, node, &scratch).text),
		.wall_ns = node_wall_ns(node),
		.cpu_ns = UNKNOWN,
		.max_rss_bytes = UNKNOWN,
		.waiter_rss_bytes =
			head->parent == NONE ? UNKNOWN : head->parent_rss_bytes,
	};

	file_refs_release(&scratch);
	FOR_EACH (process, &run->processes) {
		if (analysis->graph.node_of[process_id(run, process)] != step)
			continue;
		piece.cpu_ns = measure_add(piece.cpu_ns, process->cpu_ns);
		if (process->max_rss_bytes > piece.max_rss_bytes) {
			piece.max_rss_bytes = process->max_rss_bytes;
			piece.rss_is_bound = process->rss_is_bound;
		}
	}
	return piece;
}

void analysis_add_longest_job(struct analysis *analysis)
{
	const struct step_graph *graph = &analysis->graph;
	struct slowest *slowest = &analysis->slowest;
	uint32_t step =
		graph->steps > 1 ? longest_step(analysis->run, graph) : NONE;
	size_t at = 0;

	if (step == NONE)
		return;

	struct piece_of_work job = piece_of_step(analysis, step);
	while (at < slowest->list.count &&
	       !stands_for(analysis, &slowest->list.items[at], &job))
		at++;
	if (at < MIN(slowest->list.count, SURE_ROWS))
		return;

	/* It replaces the row that stands for it further down, if any. */
	if (at == slowest->list.count)
		VECTOR_PUSH(&slowest->list, job);

	struct piece_of_work *rows = slowest->list.items;
	for (; at > 0 && rows[at - 1].wall_ns < job.wall_ns; at--)
		rows[at] = rows[at - 1];
	rows[at] = job;
}
