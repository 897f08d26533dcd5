/*
 * Estimates how long each step waited for a CPU, from its wall and CPU times.
 * It is for steps whose wait was not measured, as in profiles and old traces.
 *
 * At each moment the fair share of a core is the cores divided by the demand of
 * the running steps. A step's CPU time, divided by the fair share over its
 * life, is the number of shares that it took. While the cores are full, the
 * time that a typical step did not compute counts as waiting. Otherwise it is
 * sleep.
 */

#include "analysis/simulate/contention.h"

#include "base/memory.h"

/* Waiting sets in between these two fractions of the cores being in use. */
#define CONTENTION_STARTS 0.6
#define CONTENTION_FULL 0.9

struct cpu_demand {
	double busy;   /* from 0, asleep, to 1, always computing */
	double shares; /* how many fair shares it took */
};

/* Sums over the running steps. */
struct contention {
	double cores;
	double demand, shares, squares;
};

typedef double contention_rate(const struct contention *running);

static double fair_share(const struct contention *running)
{
	return running->cores / MAX(running->demand, running->cores);
}

/*
 * A step with S shares computes S * share of the time, and waits for the rest:
 * 1 / S - share for each share. `shares / squares` is a typical 1 / S.
 */
static double wait_per_share(const struct contention *running)
{
	double share = fair_share(running);
	double fullness =
		(share * running->shares / running->cores - CONTENTION_STARTS) /
		(CONTENTION_FULL - CONTENTION_STARTS);

	if (fullness <= 0 || running->squares <= 0)
		return 0;
	return MIN(fullness, 1) *
	       MAX(running->shares / running->squares - share, 0);
}

struct rate_sweep {
	const struct step_graph *graph;
	const struct cpu_demand *demands;
	contention_rate *rate;
	struct contention running;
	int64_t now_ns;
	double total_ns;
	double *integrals_ns;
};

static void advance(void *context, uint32_t index, bool starts)
{
	struct rate_sweep *sweep = context;
	const struct node *node = &sweep->graph->nodes.items[index];
	const struct cpu_demand *step = &sweep->demands[index];
	int64_t ns = starts ? node->start_ns : node->end_ns;
	double sign = starts ? 1 : -1;

	if (node->kind != NODE_STEP)
		return;
	sweep->total_ns +=
		(double)(ns - sweep->now_ns) * sweep->rate(&sweep->running);
	sweep->now_ns = ns;
	sweep->integrals_ns[index] -= sign * sweep->total_ns;
	sweep->running.demand += sign * step->busy;
	sweep->running.shares += sign * step->shares;
	sweep->running.squares += sign * step->shares * MIN(step->shares, 1);
}

/* The integral of `rate` over each step's life. */
static double *integrate(const struct step_graph *graph, double cores,
                         const struct cpu_demand *demands,
                         contention_rate *rate)
{
	struct rate_sweep sweep = {
		.graph = graph,
		.demands = demands,
		.rate = rate,
		.running.cores = cores,
		.integrals_ns = ALLOCATE(double, graph->nodes.count),
	};

	sweep_nodes(graph, advance, &sweep);
	return sweep.integrals_ns;
}

static void count_shares(const struct step_graph *graph, const double *cpu_ns,
                         double cores, struct cpu_demand *demands)
{
	double *fair_ns = integrate(graph, cores, demands, fair_share);

	for (size_t i = 0; i < graph->nodes.count; i++)
		demands[i].shares = cpu_ns[i] / MAX(fair_ns[i], 1);
	free(fair_ns);
}

double *estimate_cpu_waits(const struct step_graph *graph, const double *cpu_ns,
                           double cores)
{
	size_t count = graph->nodes.count;

	if (cores <= 0)
		return ALLOCATE(double, count);

	/* The first round takes all steps as busy, to find those that slept. */
	struct cpu_demand *demands = ALLOCATE(struct cpu_demand, count);
	for (size_t i = 0; i < count; i++)
		demands[i].busy = 1;
	count_shares(graph, cpu_ns, cores, demands);
	for (size_t i = 0; i < count; i++)
		demands[i].busy = MIN(demands[i].shares, 1);
	count_shares(graph, cpu_ns, cores, demands);

	double *waits_ns = integrate(graph, cores, demands, wait_per_share);
	for (size_t i = 0; i < count; i++)
		waits_ns[i] *= demands[i].shares;
	free(demands);
	return waits_ns;
}
