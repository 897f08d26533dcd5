#include "analysis/simulate/workload.h"

#include "analysis/simulate/contention.h"
#include "analysis/totals/delays.h"
#include "analysis/totals/links.h"
#include "analysis/totals/times.h"
#include "base/memory.h"

/* Sums over the processes of a node, as recorded and with the speed-ups. */
struct node_sums {
	double self_ns, faster_self_ns;
	double cpu_ns, faster_cpu_ns;
	double cpu_wait_ns;
	double measured_cpu_ns; /* of the processes whose wait is known */
	double stopped_ns;      /* the longest of any process */
};

static struct node_sums *sum_up(const struct run *run,
                                const struct step_graph *graph,
                                const double speedups[ROLE_COUNT])
{
	struct node_sums *sums = ALLOCATE(struct node_sums, graph->nodes.count);
	uint8_t *roles = ALLOCATE(uint8_t, run->processes.count);
	struct times times = times_measure(run);

	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);
		struct node_sums *sum = &sums[graph->node_of[id]];
		double cpu_ns = (double)known_or(process->cpu_ns, 0);

		/* The children of a linker script count as linking. */
		roles[id] = process->role;
		if ((process->role == ROLE_OTHER ||
		     process->role == ROLE_SHELL) &&
		    process->parent != NONE &&
		    is_toolchain_role(roles[process->parent]))
			roles[id] = roles[process->parent];

		sum->self_ns += (double)times.of[id].self_ns;
		sum->faster_self_ns +=
			(double)times.of[id].self_ns / speedups[roles[id]];
		sum->cpu_ns += cpu_ns;
		sum->faster_cpu_ns += cpu_ns / speedups[roles[id]];
		sum->cpu_wait_ns += (double)known_or(process->cpu_wait_ns, 0);
		sum->measured_cpu_ns +=
			known(process->cpu_wait_ns) ? cpu_ns : 0;
		sum->stopped_ns = MAX(sum->stopped_ns,
		                      (double)process_stopped_ns(process));
	}
	times_release(&times);
	free(roles);
	return sums;
}

/* LTO inside a linker gets the speed-up of LTO, and not that of linking. */
static void split_off_lto(struct workload *workload, struct node_sums *sums,
                          const struct run *run,
                          const double speedups[ROLE_COUNT])
{
	double change = 1 / speedups[ROLE_LTO] - 1 / speedups[ROLE_LINK];
	if (change == 0)
		return;

	struct links links = links_find(run);
	FOR_EACH (link, &links.list) {
		struct node_sums *sum =
			&sums[workload->graph->node_of[link->linker]];
		double cpu_ns = (double)known_or(
			run_process(run, link->linker)->cpu_ns, 0);
		double lto_ns = (double)link->lto_ns;

		workload->hidden_lto_links += !known(link->lto_ns);
		if (!link->lto_in_linker || lto_ns <= 0)
			continue;
		workload->has_role[ROLE_LTO] = true;
		sum->faster_self_ns += lto_ns * change;
		sum->faster_cpu_ns += cpu_ns * lto_ns /
		                      (lto_ns + (double)link->linker_ns) *
		                      change;
	}
	links_release(&links);
}

static int64_t clamp_ns(double ns)
{
	return (int64_t)MIN(MAX(ns, 0), (double)MEASURE_LIMIT);
}

/* The launcher's work for this node. A group's sums are under its NODE_OPEN. */
static struct task launcher_task(const struct step_graph *graph,
                                 const struct node *node,
                                 const struct node_sums *sums)
{
	const struct node_sums *own =
		&sums[graph->groups.items[node->group].open];
	double wall_ns =
		(double)(node->kind == NODE_STEP ? 0 : node_wall_ns(node)) +
		(double)node->launch_ns;

	if (own->self_ns <= 0)
		return (struct task){ .wall_ns = clamp_ns(wall_ns) };

	double busy = MIN(own->cpu_ns / own->self_ns, 1);
	double waiting = wall_spent_waiting(own->self_ns, own->cpu_ns,
	                                    own->cpu_wait_ns) /
	                 own->self_ns;
	wall_ns *= own->faster_self_ns / own->self_ns;
	return (struct task){ .wall_ns = clamp_ns(wall_ns * (1 - waiting)),
		              .cpu_ns = clamp_ns(wall_ns * busy) };
}

/*
 * A step's wall time with the cores to itself. Its threads may also have waited
 * for each other, so it gets no more parallel than the withheld cores explain.
 */
static double undisturbed_ns(double ran_ns, const struct node_sums *sum,
                             double estimated_wait_ns, double withheld)
{
	double wait_ns = estimated_wait_ns;

	ran_ns = MAX(ran_ns - sum->stopped_ns, 0);
	if (2 * sum->measured_cpu_ns > sum->cpu_ns)
		wait_ns = wall_spent_waiting(ran_ns, sum->cpu_ns,
		                             sum->cpu_wait_ns);
	return MAX(MIN(sum->cpu_ns, ran_ns * (1 - withheld)), ran_ns - wait_ns);
}

struct workload workload_of(const struct run *run,
                            const struct step_graph *graph,
                            const double speedups[ROLE_COUNT])
{
	struct workload workload = {
		.graph = graph,
		.tasks = ALLOCATE(struct task, graph->nodes.count),
	};
	struct node_sums *sums = sum_up(run, graph, speedups);
	double *cpu_ns = ALLOCATE(double, graph->nodes.count);
	double recorded_ns = 0, kept_ns = 0;

	split_off_lto(&workload, sums, run, speedups);
	for (size_t i = 0; i < graph->nodes.count; i++)
		cpu_ns[i] = sums[i].cpu_ns;
	double *cpu_wait_ns =
		estimate_cpu_waits(graph, cpu_ns, run_usable_cores(run));
	double withheld = delays_of(run).withheld;

	for (size_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];
		struct task *task = &workload.tasks[i];

		*task = launcher_task(graph, node, sums);
		if (node->kind != NODE_STEP || sums[i].self_ns <= 0)
			continue;

		double ran_ns = (double)node_wall_ns(node);
		double wall_ns = undisturbed_ns(ran_ns, &sums[i],
		                                cpu_wait_ns[i], withheld);
		workload.had_stops |= sums[i].stopped_ns > 0;
		recorded_ns += ran_ns - sums[i].stopped_ns;
		kept_ns += wall_ns;
		task->wall_ns += clamp_ns(wall_ns * sums[i].faster_self_ns /
		                          sums[i].self_ns);
		task->cpu_ns += clamp_ns(sums[i].faster_cpu_ns);
	}
	FOR_EACH (process, &run->processes)
		workload.has_role[process->role] = true;
	workload.had_contention = kept_ns < 0.95 * recorded_ns;
	free(cpu_wait_ns);
	free(cpu_ns);
	free(sums);

	workload_add_memory(&workload, run);
	return workload;
}

void workload_release(struct workload *workload)
{
	free(workload->tasks);
	free(workload->segment_bytes);
	free(workload->resident_bytes);
}
