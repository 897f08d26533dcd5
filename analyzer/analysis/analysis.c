#include "analysis/analysis.h"

#include "analysis/graph/step_name.h"
#include "analysis/longest_job.h"
#include "analysis/totals/phase_totals.h"
#include "base/memory.h"

#include <signal.h>

enum {
	/* More than a screen has lines, since duplicates are then dropped. */
	SLOWEST_CANDIDATES = 64,
};

struct analysis analyze_totals(const struct run *run, size_t runs)
{
	struct analysis analysis = {
		.run = run,
		.runs = runs,
		.cpu_ns = run_cpu_ns(run),
		.gc_ns = gc_total_ns(run),
		.times = times_measure(run),
		.failures = failures_of(run),
		.coverage = coverage_measure(run),
		.delays = delays_of(run),
	};

	for (size_t id = 0; id < run->processes.count; id++)
		analysis.alone_ns += analysis.times.of[id].alone_ns;
	analysis.roles = totals_by(run, &analysis.times, BY_ROLE);
	analysis.caveats = caveats_of(run, &analysis.coverage);
	return analysis;
}

void analysis_add_code(struct analysis *analysis)
{
	analysis->code = code_costs_of(analysis->run, &analysis->times);
}

static struct kills find_kills(const struct run *run)
{
	struct kills kills = { .first = NONE };

	FOR_EACH (process, &run->processes) {
		if (process->signal != SIGKILL)
			continue;
		if (kills.count++ == 0 ||
		    process->end_ns < run_process(run, kills.first)->end_ns)
			kills.first = process_id(run, process);
	}
	if (kills.count > 0)
		kills.running = holders_before(
			run, run_process(run, kills.first)->end_ns);
	return kills;
}

struct analysis analyze(const struct run *run, size_t runs)
{
	struct analysis analysis = analyze_totals(run, runs);
	struct links *links = &analysis.links;

	*links = links_find(run);
	/* A link may have run where we could not see it. */
	if (links->list.count == 0 && analysis.coverage.hides_links)
		links->linker_wait_ns = links->linking_ns = UNKNOWN;
	analysis.slowest =
		slowest_of(run, &analysis.times, links, SLOWEST_CANDIDATES);
	slowest_prune(&analysis.slowest, run);
	analysis.memory = memory_use_of(run);
	analysis.kills = find_kills(run);
	analysis.graph = step_graph_of(run);
	analysis_add_longest_job(&analysis);
	analysis.path = critical_path_of(run, &analysis.graph);
	analysis_add_code(&analysis);
	analysis.observed = observed_of(run, &analysis.graph);
	analysis.rebuilds =
		rebuilds_of(run, &analysis.graph, &analysis.observed);
	analysis.findings = findings_of(&analysis, NULL);
	return analysis;
}

void analysis_add_directories(struct analysis *analysis)
{
	analysis->directories = directories_of(analysis->run, &analysis->graph,
	                                       &analysis->path);
}

void analysis_name_steps(struct analysis *analysis)
{
	const struct step_graph *graph = &analysis->graph;
	struct file_refs scratch = { 0 };

	analysis->step_names = ALLOCATE(const char *, graph->nodes.count);
	for (size_t id = 0; id < graph->nodes.count; id++) {
		const struct node *node = &graph->nodes.items[id];

		if (node->kind == NODE_STEP)
			analysis->step_names[id] = pool_intern(
				&analysis->strings,
				step_name_of(analysis->run, node, &scratch)
					.text);
	}
	file_refs_release(&scratch);
}

void analysis_release(struct analysis *analysis)
{
	times_release(&analysis->times);
	VECTOR_RELEASE(&analysis->roles.list);
	VECTOR_RELEASE(&analysis->failures.list);
	VECTOR_RELEASE(&analysis->coverage.blind_spots);
	caveats_release(&analysis->caveats);
	code_costs_release(&analysis->code);
	links_release(&analysis->links);
	VECTOR_RELEASE(&analysis->slowest.list);
	VECTOR_RELEASE(&analysis->memory.holders.list);
	VECTOR_RELEASE(&analysis->kills.running.list);
	step_graph_release(&analysis->graph);
	critical_path_release(&analysis->path);
	observed_release(&analysis->observed);
	rebuilds_release(&analysis->rebuilds);
	directories_release(&analysis->directories);
	findings_release(&analysis->findings);
	free(analysis->step_names);
	pool_release(&analysis->strings);
}
