#include "analysis/findings/saving.h"

#include "base/memory.h"
#include "model/walk.h"

const struct workload *recorded_workload(struct finder *finder,
                                         const struct analysis *analysis)
{
	struct conditions recorded = { .cores = run_usable_cores(finder->run) };
	double speedups[ROLE_COUNT];

	if (finder->workload.graph)
		return &finder->workload;
	for (size_t role = 0; role < ROLE_COUNT; role++)
		speedups[role] = 1;
	finder->workload = workload_of(finder->run, &analysis->graph, speedups);
	finder->replayed_ns = simulate(&finder->workload, recorded).wall_ns;
	return &finder->workload;
}

static int64_t replay(struct finder *finder, const struct analysis *analysis,
                      const struct step_graph *graph, struct conditions fixed)
{
	if (graph->steps == 0)
		return 0;

	struct workload workload = *recorded_workload(finder, analysis);
	workload.graph = graph;
	fixed.cores = run_usable_cores(finder->run);

	int64_t saving_ns =
		finder->replayed_ns - simulate(&workload, fixed).wall_ns;
	return MIN(MAX(saving_ns, 0), analysis->times.busy_ns);
}

int64_t saving_under(struct finder *finder, const struct analysis *analysis,
                     struct conditions fixed)
{
	return replay(finder, analysis, &analysis->graph, fixed);
}

int64_t saving_with_graph(struct finder *finder,
                          const struct analysis *analysis,
                          const struct step_graph *fixed)
{
	return replay(finder, analysis, fixed, (struct conditions){ 0 });
}

void add_cut(struct cuts *cuts, struct cut cut)
{
	VECTOR_PUSH(&cuts->list, cut);
	cuts->wall_ns = measure_add(cuts->wall_ns, cut.wall_ns);
}

static struct cut whole_of(const struct analysis *analysis, uint32_t process)
{
	return (struct cut){
		process,
		analysis->times.of[process].self_ns,
		known_or(run_process(analysis->run, process)->cpu_ns, 0),
	};
}

void cut_subtree(struct cuts *cuts, const struct analysis *analysis,
                 uint32_t process)
{
	const struct run *run = analysis->run;
	const struct process *top = run_process(run, process);

	for (const struct process *at = top; at; at = walk_below(run, top, at))
		add_cut(cuts, whole_of(analysis, process_id(run, at)));
}

void cut_linker(struct cuts *cuts, const struct analysis *analysis,
                const struct link *link, double share)
{
	int64_t cpu_ns = whole_of(analysis, link->linker).cpu_ns;

	add_cut(cuts, (struct cut){ link->linker,
	                            (int64_t)(share * (double)link->linker_ns),
	                            (int64_t)(share *
	                                      (double)MIN(cpu_ns,
	                                                  link->linker_ns)) });
}

/* By node: the share of its processes' time that the cuts take. */
static struct shortening *shortenings_of(const struct analysis *analysis,
                                         const struct cuts *cuts)
{
	const struct step_graph *graph = &analysis->graph;
	struct shortening *shares =
		ALLOCATE(struct shortening, graph->nodes.count);
	struct cut *wholes = ALLOCATE(struct cut, graph->nodes.count);

	for (uint32_t id = 0; id < analysis->run->processes.count; id++) {
		struct cut own = whole_of(analysis, id);
		struct cut *whole = &wholes[graph->node_of[id]];

		whole->wall_ns = measure_add(whole->wall_ns, own.wall_ns);
		whole->cpu_ns = measure_add(whole->cpu_ns, own.cpu_ns);
	}
	FOR_EACH (cut, &cuts->list) {
		uint32_t node = graph->node_of[cut->process];

		shares[node].wall += (double)cut->wall_ns /
		                     (double)MAX(wholes[node].wall_ns, 1);
		shares[node].cpu += (double)cut->cpu_ns /
		                    (double)MAX(wholes[node].cpu_ns, 1);
	}
	free(wholes);
	return shares;
}

int64_t saving_of_cuts(struct finder *finder, const struct analysis *analysis,
                       struct cuts *cuts)
{
	int64_t saving_ns = 0;

	if (cuts->wall_ns >= finder->min_saving_ns &&
	    analysis->graph.steps > 0) {
		struct shortening *shares = shortenings_of(analysis, cuts);

		saving_ns = saving_under(
			finder, analysis,
			(struct conditions){ .variation.shortened = shares });
		free(shares);
	}
	VECTOR_RELEASE(&cuts->list);
	return MIN(saving_ns, cuts->wall_ns);
}
