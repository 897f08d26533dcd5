#include "analysis/findings/findings.h"

#include "analysis/findings/repeats.h"
#include "base/memory.h"
#include "model/walk.h"

/* A finding matters if this much time and this share are at stake. */
#define MIN_STAKE_NS (200 * MILLISECOND)
#define MIN_STAKE_SHARE 0.2

#define LARGE_WAITER_BYTES INT64_C(500000000)

enum {
	MIN_REPEATS = 5,
	MIN_SERIAL_STEPS = 3,
	MIN_CACHE_MISSES = 2,
};

struct search {
	const struct evidence *evidence;
	const struct run *run;
	int64_t min_stake_ns;
	int64_t *inclusive_ns; /* by process: weighted, with all below it */
	struct findings found;
};

/* Memory is at stake as well as time, so that finding is never crowded out. */
static int64_t rank_of(const struct finding *finding)
{
	return finding->kind == FINDING_WAITER_MEMORY ? INT64_MAX
	                                              : finding->stake_ns;
}

static void offer(struct search *search, struct finding finding)
{
	struct findings *found = &search->found;
	size_t at = found->count;

	if (rank_of(&finding) < search->min_stake_ns)
		return;
	found->count = MIN(found->count + 1, MAX_FINDINGS);
	for (; at > 0 && rank_of(&found->items[at - 1]) < rank_of(&finding);
	     at--) {
		if (at < MAX_FINDINGS)
			found->items[at] = found->items[at - 1];
	}
	if (at < MAX_FINDINGS)
		found->items[at] = finding;
}

int64_t time_alone(const struct run *run, const struct times *times)
{
	int64_t alone_ns = 0;

	for (size_t id = 0; id < run->processes.count; id++)
		alone_ns += times->of[id].alone_ns;
	return alone_ns;
}

static int64_t alone_below(const struct evidence *evidence, uint32_t id)
{
	const struct run *run = evidence->run;
	const struct process *top = run_process(run, id);
	int64_t alone_ns = 0;

	for (const struct process *at = top; at; at = walk_below(run, top, at))
		alone_ns += evidence->times->of[process_id(run, at)].alone_ns;
	return alone_ns;
}

static const char *link_name(const struct run *run, const struct link *link)
{
	return run_process(run, link->linker)->unit ?: link->output;
}

static void find_lone_links(struct search *search)
{
	struct finding finding = { FINDING_LINK_ALONE, .process = NONE };

	FOR_EACH (link, &search->evidence->links->list) {
		int64_t alone_ns = alone_below(search->evidence, link->process);

		/* In a run that is only a link, this would be no news. */
		if (alone_ns == 0 || link->waiter == NONE)
			continue;
		finding.count++;
		finding.stake_ns = measure_add(finding.stake_ns, alone_ns);
		if (alone_ns > finding.time_ns) {
			finding.time_ns = alone_ns;
			finding.process = link->linker;
			finding.name = link_name(search->run, link);
		}
	}
	offer(search, finding);
}

static void find_large_waiter(struct search *search)
{
	const struct link *worst = NULL;

	FOR_EACH (link, &search->evidence->links->list) {
		if (link->waiter != NONE &&
		    link->waiter_rss_bytes >= LARGE_WAITER_BYTES &&
		    (!worst ||
		     link->waiter_rss_bytes > worst->waiter_rss_bytes))
			worst = link;
	}
	if (worst)
		offer(search,
		      (struct finding){ FINDING_WAITER_MEMORY, worst->wait_ns,
		                        worst->waiter,
		                        link_name(search->run, worst),
		                        .whole = worst->waiter_rss_bytes });
}

static bool has_build_tool(const struct step_graph *graph)
{
	FOR_EACH (slots, &graph->slots) {
		if (slots->scheduler != &unknown_scheduler)
			return true;
	}
	return false;
}

/* Whether a step is far longer than the others, or the rest of its unit. */
static bool stands_out(const struct step_graph *graph,
                       const struct path_step *step)
{
	size_t others = 0;

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];

		if (node->kind != NODE_STEP || i == step->node)
			continue;
		if (3 * node_wall_ns(node) > 2 * step->wall_ns)
			return false;
		others++;
	}

	/* The steps of a lone compiler command all work on one unit. */
	const struct group *group =
		&graph->groups.items[graph->nodes.items[step->node].group];
	return others > 0 &&
	       (has_build_tool(graph) || others > 2 || group->depth == 0);
}

/* NULL if the path is empty. */
static const struct path_step *longest_step(const struct critical_path *path)
{
	const struct path_step *longest = NULL;

	FOR_EACH (step, &path->steps) {
		if (!longest || step->wall_ns > longest->wall_ns)
			longest = step;
	}
	return longest;
}

static void find_dominant_unit(struct search *search)
{
	const struct evidence *evidence = search->evidence;
	const struct critical_path *path = evidence->path;
	const struct path_step *longest = longest_step(path);

	if (!longest || 2 * longest->wall_ns < path->wall_ns ||
	    !stands_out(evidence->graph, longest))
		return;

	/* The links and checks within it have findings of their own. */
	const struct run *run = search->run;
	const struct process *head = run_process(
		run, evidence->graph->nodes.items[longest->node].process);
	int64_t alone_ns = 0;
	for (const struct process *at = head; at;
	     at = walk_below(run, head, at)) {
		uint32_t id = process_id(run, at);

		if (evidence->links->of[id] == NONE && at->role != ROLE_PROBE)
			alone_ns += evidence->times->of[id].alone_ns;
	}
	if (!is_configure(run_process(run, longest->process)))
		offer(search,
		      (struct finding){ FINDING_DOMINANT_UNIT, alone_ns,
		                        longest->process, longest->unit, 1,
		                        longest->wall_ns, path->wall_ns });
}

static uint32_t most_slots(const struct step_graph *graph)
{
	uint32_t most = 0;

	FOR_EACH (slots, &graph->slots)
		most = MAX(most, slots->limit);
	return most;
}

static int64_t total_cpu_ns(const struct run *run)
{
	int64_t cpu_ns = 0;

	FOR_EACH (process, &run->processes)
		cpu_ns = measure_add(cpu_ns, process->cpu_ns);
	return cpu_ns;
}

/* No build is shorter than its critical path, or its CPU time on all cores. */
static bool find_few_jobs(struct search *search, struct finding finding)
{
	const struct evidence *evidence = search->evidence;
	int64_t cores = search->run->cores;

	finding.kind = FINDING_FEW_JOBS;
	finding.whole = most_slots(evidence->graph);
	finding.stake_ns =
		evidence->times->busy_ns -
		MAX(evidence->path->wall_ns, finding.time_ns / cores);
	if (finding.whole == 0 || 2 * finding.whole > cores ||
	    finding.stake_ns < search->min_stake_ns)
		return false;
	offer(search, finding);
	return true;
}

static bool is_serial(const struct evidence *evidence, int64_t cpu_ns)
{
	int64_t wall_ns = evidence->times->busy_ns;

	return time_alone(evidence->run, evidence->times) / 4 >= wall_ns / 5 &&
	       cpu_ns / 3 <= wall_ns / 2;
}

static void find_idle_cores(struct search *search)
{
	const struct evidence *evidence = search->evidence;
	const struct step_graph *graph = evidence->graph;
	const struct path_step *longest = longest_step(evidence->path);
	int64_t cores = search->run->cores, cpu_ns = total_cpu_ns(search->run);
	struct finding finding = { FINDING_SERIAL, .process = NONE,
		                   .count = (int64_t)graph->steps,
		                   .time_ns = cpu_ns };

	/* Cores may be busy already, with the threads of a few jobs. */
	if (!longest || cores < 2 || graph->steps < MIN_SERIAL_STEPS ||
	    cpu_ns / cores / 3 > evidence->times->busy_ns / 4 ||
	    find_few_jobs(search, finding))
		return;

	/* Where something else is found, that is why it was serial. */
	if (search->found.count > 0 || !is_serial(evidence, cpu_ns) ||
	    (!has_build_tool(graph) && graph->steps <= MIN_SERIAL_STEPS))
		return;
	finding.stake_ns = evidence->times->busy_ns -
	                   MAX(longest->wall_ns, cpu_ns / cores);
	offer(search, finding);
}

static bool is_check(const struct process *process)
{
	return process->role == ROLE_PROBE || is_configure(process);
}

static void find_probes(struct search *search)
{
	const struct run *run = search->run;
	struct finding finding = { FINDING_PROBES, .process = NONE };
	bool *checks = ALLOCATE(bool, run->processes.count);

	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		checks[id] =
			(process->parent != NONE && checks[process->parent]) ||
			is_check(process);
		if (checks[id]) {
			finding.count += !process->forked;
			finding.stake_ns +=
				search->evidence->times->of[id].weighted_ns;
		}
	}
	free(checks);
	offer(search, finding);
}

static void find_repeats(struct search *search)
{
	struct repeat repeat =
		costliest_repeat(search->run, search->inclusive_ns, MIN_REPEATS,
	                         search->min_stake_ns);

	if (repeat.process != NONE)
		offer(search, (struct finding){
				      FINDING_REPEATED,
				      repeat.weighted_ns -
					      repeat.weighted_ns / repeat.count,
				      repeat.process, .count = repeat.count });
}

static void find_cache_misses(struct search *search)
{
	const struct run *run = search->run;
	struct finding finding = { FINDING_CACHE_MISSES, .process = NONE };
	bool *compiles = ALLOCATE(bool, run->processes.count);

	for (uint32_t id = (uint32_t)run->processes.count; id-- > 0;) {
		const struct process *process = run_process(run, id);

		/* A cache passes on by exec what it cannot keep. */
		if (process->role == ROLE_CACHE) {
			if (process->forked || process->successor != NONE)
				continue;
			finding.whole++;
			finding.count += compiles[id];
			finding.stake_ns +=
				compiles[id] ? search->inclusive_ns[id] : 0;
			finding.name = process->tool;
		} else if (process->parent != NONE) {
			compiles[process->parent] |=
				compiles[id] || process->role == ROLE_COMPILE;
		}
	}
	free(compiles);
	if (finding.count >= MIN_CACHE_MISSES)
		offer(search, finding);
}

static int64_t *inclusive_times(const struct run *run,
                                const struct times *times)
{
	int64_t *inclusive_ns = ALLOCATE(int64_t, run->processes.count);

	for (size_t id = run->processes.count; id-- > 0;) {
		uint32_t parent = run->processes.items[id].parent;

		inclusive_ns[id] += times->of[id].weighted_ns;
		if (parent != NONE)
			inclusive_ns[parent] += inclusive_ns[id];
	}
	return inclusive_ns;
}

struct findings findings_of(const struct evidence *evidence)
{
	double share_ns = MIN_STAKE_SHARE * (double)evidence->times->busy_ns;
	struct search search = {
		.evidence = evidence,
		.run = evidence->run,
		.min_stake_ns = MAX(MIN_STAKE_NS, (int64_t)share_ns),
		.inclusive_ns = inclusive_times(evidence->run, evidence->times),
	};

	find_lone_links(&search);
	find_dominant_unit(&search);
	find_probes(&search);
	find_repeats(&search);
	find_cache_misses(&search);
	find_idle_cores(&search);
	find_large_waiter(&search);
	free(search.inclusive_ns);
	return search.found;
}
