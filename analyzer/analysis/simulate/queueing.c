#include "analysis/simulate/queueing.h"

#include "base/heap.h"
#include "base/memory.h"

/* Between these shares of the cores in use, steps begin to queue for them. */
#define UNCROWDED 0.6
#define CROWDED 0.9

/*
 * A step's CPU time is spread over its life in proportion to the fair share of
 * a core, which falls as more steps claim one.
 */
struct appetite {
	double claim;  /* from 0, asleep, to 1, always computing */
	double shares; /* how many fair shares it took */
};

/* Sums over the running steps. */
struct crowd {
	double cores;
	double claims, shares, squares;
};

typedef double crowd_rate(const struct crowd *crowd);

static double fair_share(const struct crowd *crowd)
{
	return crowd->cores / MAX(crowd->claims, crowd->cores);
}

/*
 * On full cores, those that compute get equal shares, so what the typical one
 * lacks of a whole core is its wait. With cores to spare, it is sleep.
 */
static double wait_for_each_share(const struct crowd *crowd)
{
	double share = fair_share(crowd);
	double fullness = (share * crowd->shares / crowd->cores - UNCROWDED) /
	                  (CROWDED - UNCROWDED);

	if (fullness <= 0 || crowd->squares <= 0)
		return 0;
	return MIN(fullness, 1) *
	       MAX(crowd->shares / crowd->squares - share, 0);
}

static void count_in(struct crowd *crowd, struct appetite step, double sign)
{
	crowd->claims += sign * step.claim;
	crowd->shares += sign * step.shares;
	crowd->squares += sign * step.shares * MIN(step.shares, 1);
}

struct sweep {
	const struct appetite *appetites;
	crowd_rate *rate;
	struct crowd crowd;
	int64_t now_ns;
	double total_ns;
	double *integrals_ns;
};

/* `sign` is 1 for a step's start, and -1 for its end. */
static void pass(struct sweep *sweep, uint32_t step, int64_t ns, double sign)
{
	sweep->total_ns +=
		(double)(ns - sweep->now_ns) * sweep->rate(&sweep->crowd);
	sweep->now_ns = ns;
	sweep->integrals_ns[step] -= sign * sweep->total_ns;
	count_in(&sweep->crowd, sweep->appetites[step], sign);
}

static void pass_ends(struct sweep *sweep, struct heap *ends, int64_t until_ns)
{
	while (heap_due(ends, until_ns)) {
		struct keyed end = heap_pop(ends);
		pass(sweep, end.index, end.key, -1);
	}
}

/* The integral of `rate` over each step's life. */
static double *integrate(const struct step_graph *graph, int cores,
                         const struct appetite *appetites, crowd_rate *rate)
{
	struct sweep sweep = {
		.appetites = appetites,
		.rate = rate,
		.crowd.cores = cores,
		.integrals_ns = ALLOCATE(double, graph->nodes.count),
	};
	struct heap ends = { 0 };

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];

		if (node->kind != NODE_STEP)
			continue;
		pass_ends(&sweep, &ends, node->start_ns);
		pass(&sweep, i, node->start_ns, 1);
		heap_push(&ends, node->end_ns, i);
	}
	pass_ends(&sweep, &ends, INT64_MAX);
	VECTOR_RELEASE(&ends);
	return sweep.integrals_ns;
}

static void count_shares(const struct step_graph *graph, const double *cpu_ns,
                         int cores, struct appetite *appetites)
{
	double *fair_ns = integrate(graph, cores, appetites, fair_share);

	for (size_t i = 0; i < graph->nodes.count; i++)
		appetites[i].shares = cpu_ns[i] / MAX(fair_ns[i], 1);
	free(fair_ns);
}

double *queueing_ns(const struct step_graph *graph, const double *cpu_ns,
                    int cores)
{
	size_t count = graph->nodes.count;

	if (cores <= 0)
		return ALLOCATE(double, count);

	/* A first round, in which all claim a core, finds those that slept. */
	struct appetite *appetites = ALLOCATE(struct appetite, count);
	for (size_t i = 0; i < count; i++)
		appetites[i].claim = 1;
	count_shares(graph, cpu_ns, cores, appetites);
	for (size_t i = 0; i < count; i++)
		appetites[i].claim = MIN(appetites[i].shares, 1);
	count_shares(graph, cpu_ns, cores, appetites);

	double *waits_ns =
		integrate(graph, cores, appetites, wait_for_each_share);
	for (size_t i = 0; i < count; i++)
		waits_ns[i] *= appetites[i].shares;
	free(appetites);
	return waits_ns;
}
