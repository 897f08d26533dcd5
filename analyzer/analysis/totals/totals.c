#include "analysis/totals/totals.h"

#include <string.h>

/* A process on the path from a root to the one being visited. */
struct visit {
	uint32_t group;
	int64_t covered_before;
};

struct summation {
	const struct run *run;
	const struct times *times;
	enum grouping grouping;
	struct totals totals;
	struct map groups; /* by the name's address */
	uint32_t latest;   /* the group that was looked up last */
	/*
	 * For each group, the latest end of its members on `path`. Wall time
	 * before that has been counted already.
	 */
	VECTOR(int64_t) covered;
	VECTOR(struct visit) path;
};

static const char *group_name(const struct process *process,
                              enum grouping grouping)
{
	if (grouping == BY_ROLE)
		return role_name(process->role);
	return grouping == BY_TOOL ? process->tool : process->unit;
}

static uint32_t group_of(struct summation *sum, const struct process *process)
{
	const char *name = group_name(process, sum->grouping);
	uint32_t fresh = (uint32_t)sum->totals.list.count;

	if (!name)
		return NONE;

	if (sum->latest < fresh &&
	    sum->totals.list.items[sum->latest].name == name)
		return sum->latest;

	uint32_t group = map_get_or_put(&sum->groups, (uintptr_t)name, fresh);
	sum->latest = group;
	if (group == fresh) {
		struct total total = {
			.name = name,
			.cpu_ns = UNKNOWN,
			.cpu_wait_ns = UNKNOWN,
			.max_rss_bytes = UNKNOWN,
			.busiest = process_id(sum->run, process),
		};
		VECTOR_PUSH(&sum->totals.list, total);
		VECTOR_PUSH(&sum->covered, INT64_MIN);
	}
	return group;
}

static void add_values(struct summation *sum, struct total *total,
                       const struct process *process)
{
	uint32_t id = process_id(sum->run, process);
	const struct process_time *time = &sum->times->of[id];

	total->count += !process->forked;
	total->self_ns = measure_add(total->self_ns, time->self_ns);
	total->weighted_ns += time->weighted_ns;
	total->alone_ns += time->alone_ns;
	total->cpu_ns = measure_add(total->cpu_ns, process->cpu_ns);
	total->cpu_wait_ns =
		measure_add(total->cpu_wait_ns, process->cpu_wait_ns);
	if (process->max_rss_bytes > total->max_rss_bytes) {
		total->max_rss_bytes = process->max_rss_bytes;
		total->rss_is_bound = process->rss_is_bound;
	}
	if (time->self_ns > sum->times->of[total->busiest].self_ns)
		total->busiest = id;
}

static void enter(struct summation *sum, const struct process *process)
{
	struct visit visit = { .group = group_of(sum, process) };

	if (visit.group != NONE) {
		struct total *total = &sum->totals.list.items[visit.group];
		int64_t *covered = &sum->covered.items[visit.group];
		int64_t from = MAX(process->start_ns, *covered);

		add_values(sum, total, process);
		visit.covered_before = *covered;
		if (process->end_ns > from) {
			total->wall_ns = measure_add(total->wall_ns,
			                             process->end_ns - from);
			*covered = process->end_ns;
		}
	}
	VECTOR_PUSH(&sum->path, visit);
}

static void leave(struct summation *sum)
{
	struct visit visit = sum->path.items[--sum->path.count];

	if (visit.group != NONE)
		sum->covered.items[visit.group] = visit.covered_before;
}

static void add_tree(struct summation *sum, const struct process *process)
{
	for (;;) {
		enter(sum, process);
		uint32_t next = process->first_child;

		while (next == NONE) {
			leave(sum);
			if (sum->path.count == 0)
				return;
			next = process->next_sibling;
			process = run_process(sum->run, process->parent);
		}
		process = run_process(sum->run, next);
	}
}

static int by_self_time(const void *left, const void *right)
{
	const struct total *a = left, *b = right;
	return COMPARE(b->self_ns, a->self_ns) ?: strcmp(a->name, b->name);
}

static int by_wall_time(const void *left, const void *right)
{
	const struct total *a = left, *b = right;
	return COMPARE(b->wall_ns, a->wall_ns) ?: by_self_time(a, b);
}

struct totals totals_by(const struct run *run, const struct times *times,
                        enum grouping grouping)
{
	struct summation sum = { .run = run,
		                 .times = times,
		                 .grouping = grouping };

	FOR_EACH (process, &run->processes) {
		if (process->parent == NONE)
			add_tree(&sum, process);
	}
	map_release(&sum.groups);
	VECTOR_RELEASE(&sum.covered);
	VECTOR_RELEASE(&sum.path);

	VECTOR_SORT(&sum.totals.list,
	            grouping == BY_UNIT ? by_wall_time : by_self_time);
	return sum.totals;
}
