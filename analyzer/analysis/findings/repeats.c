#include "analysis/findings/repeats.h"

#include "base/hash.h"
#include "base/memory.h"

enum {
	BUCKETS = 1 << 12,
};

/* Configure checks are the same command on a file that differs each time. */
static bool is_check(const struct process *process)
{
	for (const char *const *word = process->args; *word; word++) {
		if (strstr(*word, "conftest"))
			return true;
	}
	return false;
}

/* A fork, or a child like its parent, is part of one run and not another. */
static bool is_a_run(const struct run *run, const struct process *process)
{
	const struct process *parent = run_process(run, process->parent);

	return !process->forked && !process->truncated && process->args[0] &&
	       process->role != ROLE_BUILD &&
	       !(parent && parent->role == ROLE_DRIVER) &&
	       !(parent && parent->tool == process->tool && parent->args[0] &&
	         parent->args[1] == process->args[1]);
}

/* Strings are interned, so their addresses stand for them. */
static uint64_t command_key(const struct process *process)
{
	uint64_t key = (uintptr_t)process->cwd;

	for (const char *const *word = process->args; *word; word++)
		key = key * 0x9e3779b97f4a7c15 + (key >> 29) + (uintptr_t)*word;
	return hash_combine(0, key);
}

/* Sums by a short hash first, so that only heavy commands need a map. */
static int64_t *weigh_buckets(const struct run *run,
                              const int64_t *inclusive_ns, uint16_t *bucket_of)
{
	int64_t *buckets = ALLOCATE(int64_t, BUCKETS);

	for (uint32_t id = 0; id < run->processes.count; id++) {
		uint16_t bucket = command_key(run_process(run, id)) % BUCKETS;

		bucket_of[id] = bucket;
		buckets[bucket] =
			measure_add(buckets[bucket], inclusive_ns[id]);
	}
	return buckets;
}

struct tally {
	struct map index;
	VECTOR(struct repeat) repeats;
};

static void count_run(struct tally *tally, uint64_t key, uint32_t process,
                      int64_t weighted_ns)
{
	uint32_t fresh = (uint32_t)tally->repeats.count;
	uint32_t index = map_get_or_put(&tally->index, key, fresh);

	if (index == fresh)
		VECTOR_PUSH(&tally->repeats,
		            (struct repeat){ .process = process });

	struct repeat *repeat = &tally->repeats.items[index];
	repeat->count++;
	repeat->weighted_ns = measure_add(repeat->weighted_ns, weighted_ns);
}

struct repeat costliest_repeat(const struct run *run,
                               const int64_t *inclusive_ns, int64_t min_count,
                               int64_t min_ns)
{
	uint16_t *bucket_of = ALLOCATE(uint16_t, run->processes.count);
	int64_t *buckets = weigh_buckets(run, inclusive_ns, bucket_of);
	struct repeat best = { NONE, 0, 0 };
	struct tally tally = { 0 };

	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		if (buckets[bucket_of[id]] >= min_ns && is_a_run(run, process))
			count_run(&tally, command_key(process), id,
			          inclusive_ns[id]);
	}
	FOR_EACH (repeat, &tally.repeats) {
		if (repeat->count >= min_count &&
		    repeat->weighted_ns >= min_ns &&
		    repeat->weighted_ns > best.weighted_ns &&
		    !is_check(run_process(run, repeat->process)))
			best = *repeat;
	}
	VECTOR_RELEASE(&tally.repeats);
	map_release(&tally.index);
	free(buckets);
	free(bucket_of);
	return best;
}
