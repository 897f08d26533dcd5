/* The table of rules. */

#include "analysis/findings/rule.h"
#include "base/memory.h"

/* Rules run in this order, and each sees what the earlier ones found. */
#define RULES(X)                                                               \
	X(out_of_memory)                                                       \
	X(cpu_starved)                                                         \
	X(cpu_quota)                                                           \
	X(serial_lto)                                                          \
	X(debug_info)                                                          \
	X(slow_linker)                                                         \
	X(link_alone)                                                          \
	X(late_start)                                                          \
	X(dominant_unit)                                                       \
	X(costly_header)                                                       \
	X(costly_template)                                                     \
	X(missing_dependency)                                                  \
	X(needless_wait)                                                       \
	X(rewritten_file)                                                      \
	X(probes)                                                              \
	X(compiled_twice)                                                      \
	X(repeated_command)                                                    \
	X(cache_misses)                                                        \
	X(few_jobs)                                                            \
	X(serial)                                                              \
	X(waiter_memory)

#define DECLARE(name) extern const struct rule rule_##name;
#define ADDRESS(name) &rule_##name,

RULES(DECLARE)

static const struct rule *const rules[] = { RULES(ADDRESS) NULL };

/* A finding must concern this much time, and this share of the build. */
#define MIN_STAKE_NS (200 * MILLISECOND)
#define MIN_STAKE_SHARE 0.2
/* A smaller share will do if we can predict the saving. */
#define MIN_SAVING_SHARE 0.1

static int64_t *subtree_times(const struct analysis *analysis)
{
	const struct run *run = analysis->run;
	int64_t *subtree_ns = ALLOCATE(int64_t, run->processes.count);

	for (size_t id = run->processes.count; id-- > 0;) {
		uint32_t parent = run->processes.items[id].parent;

		subtree_ns[id] += analysis->times.of[id].weighted_ns;
		if (parent != NONE)
			subtree_ns[parent] += subtree_ns[id];
	}
	return subtree_ns;
}

struct findings findings_of(const struct analysis *analysis,
                            const struct redaction *redaction)
{
	double busy_ns = (double)analysis->times.busy_ns;
	struct finder finder = {
		.redaction = redaction,
		.min_stake_ns =
			MAX(MIN_STAKE_NS, (int64_t)(MIN_STAKE_SHARE * busy_ns)),
		.min_saving_ns = MAX(MIN_STAKE_NS,
		                     (int64_t)(MIN_SAVING_SHARE * busy_ns)),
		.subtree_ns = subtree_times(analysis),
		.run = analysis->run,
	};

	for (size_t i = 0; rules[i]; i++) {
		finder.rule = rules[i];
		if (!redaction || finder.rule->safe_to_share)
			finder.rule->find(&finder, analysis);
	}
	free(finder.subtree_ns);
	workload_release(&finder.workload);
	return finder.found;
}

void findings_release(struct findings *findings)
{
	VECTOR_RELEASE(&findings->list);
	pool_release(&findings->strings);
}
