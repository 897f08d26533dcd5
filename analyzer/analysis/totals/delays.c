/*
 * A process's demand is the number of cores that it would have used: its CPU
 * time plus its wait, over its wall time. At each moment the build is entitled
 * to the sum of the demands, up to the cores that it may use. What it was
 * entitled to and did not get went to other work.
 */

#include "analysis/totals/delays.h"

#include "analysis/totals/coverage.h"
#include "base/heap.h"
#include "model/walk.h"

/* A long delay takes this much time, and this part of the run. */
#define LONG_DELAY_NS (200 * MILLISECOND)

enum {
	LONG_DELAY_DIVISOR = 5,
};

/* Integrals over time of the demand, when it is capped at: */
struct demand_sums {
	double one_core_ns; /* so the time in which the build wanted a CPU */
	double quota_ns;
	double cores_ns;
};

struct demand_sweep {
	const struct run *run;
	struct heap ends;
	int64_t now_ns;
	double demand;
	struct demand_sums sums;
};

static double demand_of(const struct run *run, const struct process *process)
{
	double wall_ns = (double)MAX(process_wall_ns(process), 1);
	double used = (double)known_or(process->cpu_ns, 0) / wall_ns;
	double waiting = (double)known_or(process->cpu_wait_ns, 0) / wall_ns;

	/*
	 * Threads may have waited for each other in one burst, which we spread
	 * over the process's life. Only the machine's idle time could show
	 * that.
	 */
	if (!known(run->machine.idle_ns))
		return MIN(used + waiting, MAX(used, 1));
	return used + waiting;
}

static void advance(struct demand_sweep *sweep, int64_t now_ns)
{
	double ns = (double)(now_ns - sweep->now_ns);
	/* The build may have pinned itself to fewer cores, as with taskset. */
	int cores = sweep->run->machine.waiters_cores ?: sweep->run->cores;
	double demand = MIN(MAX(sweep->demand, 0), cores);

	sweep->sums.one_core_ns += ns * MIN(demand, 1);
	sweep->sums.quota_ns += ns * MIN(demand, run_usable_cores(sweep->run));
	sweep->sums.cores_ns += ns * MIN(demand, sweep->run->cores);
	sweep->now_ns = now_ns;
}

static void end_until(struct demand_sweep *sweep, int64_t now_ns)
{
	while (heap_due(&sweep->ends, now_ns)) {
		struct keyed end = heap_pop(&sweep->ends);

		advance(sweep, end.key);
		sweep->demand -= demand_of(sweep->run,
		                           run_process(sweep->run, end.index));
	}
}

static struct demand_sums sum_demand(const struct run *run)
{
	struct demand_sweep sweep = { .run = run };
	struct start_order order = start_order_of(run);

	for (uint32_t rank = 0; rank < run->processes.count; rank++) {
		uint32_t id = start_order_at(order, rank);
		const struct process *process = run_process(run, id);

		if (process_wall_ns(process) <= 0)
			continue;
		end_until(&sweep, process->start_ns);
		advance(&sweep, process->start_ns);
		sweep.demand += demand_of(run, process);
		heap_push(&sweep.ends, process->end_ns, id);
	}
	end_until(&sweep, INT64_MAX);
	VECTOR_RELEASE(&sweep.ends);
	free(order.sorted);
	return sweep.sums;
}

static int64_t others_cpu_ns(const struct run *run, double own_ns)
{
	double busy_ns = (double)run->wall_ns * run->cores -
	                 (double)run->machine.idle_ns;

	if (!known(run->machine.idle_ns))
		return UNKNOWN;
	return (int64_t)MIN(MAX(busy_ns - own_ns, 0), (double)MEASURE_LIMIT);
}

struct delays delays_of(const struct run *run)
{
	struct delays delays = { .cpu_wait_ns = UNKNOWN,
		                 .others_cpu_ns = UNKNOWN };
	bool one_host = true;

	FOR_EACH (process, &run->processes) {
		delays.cpu_wait_ns =
			measure_add(delays.cpu_wait_ns, process->cpu_wait_ns);
		one_host &= process->host == run->processes.items->host;
	}
	/* One host's idle cores are of no use to another's processes. */
	if (delays.cpu_wait_ns <= 0 || run->cores <= 0 || !one_host)
		return delays;

	struct demand_sums sums = sum_demand(run);
	double own_ns = (double)known_or(run_cpu_ns(run), 0);
	if (sums.quota_ns <= 0)
		return delays;

	delays.others_cpu_ns = others_cpu_ns(run, own_ns);
	double taken_ns =
		MIN(sums.quota_ns - own_ns, (double)delays.cpu_wait_ns);
	if (known(delays.others_cpu_ns))
		taken_ns = MIN(taken_ns, (double)delays.others_cpu_ns);

	double starved = MAX(taken_ns, 0) / sums.quota_ns;
	double capped = (1 - starved) * (1 - sums.quota_ns / sums.cores_ns);
	double wanting_ns = MIN(sums.one_core_ns, (double)MAX(run->wall_ns, 0));
	delays.starved_ns = (int64_t)(wanting_ns * starved);
	delays.quota_ns = (int64_t)(wanting_ns * capped);
	delays.withheld = starved + capped;
	return delays;
}

bool is_long_delay(int64_t delay_ns, int64_t wall_ns)
{
	return delay_ns >= MAX(LONG_DELAY_NS, wall_ns / LONG_DELAY_DIVISOR);
}

double wall_spent_waiting(double wall_ns, double cpu_ns, double wait_ns)
{
	if (wait_ns <= 0)
		return 0;
	return MIN(wait_ns, wall_ns * wait_ns / (cpu_ns + wait_ns));
}
