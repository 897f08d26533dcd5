#include "markers/presets/pairs.h"

enum {
	MAX_OPEN_PAIRS = 32
};

static _Thread_local struct {
	uint64_t keys[MAX_OPEN_PAIRS];
	phase_id phases[MAX_OPEN_PAIRS];
	size_t depth;
} pairs;

/* The depth of the newest phase with this key, or 0. */
static size_t depth_of(uint64_t key)
{
	size_t depth = pairs.depth;

	while (depth > 0 && pairs.keys[depth - 1] != key)
		depth--;
	return depth;
}

static void discard_deeper(size_t depth)
{
	while (pairs.depth > depth)
		phase_discard(pairs.phases[--pairs.depth]);
}

phase_id pair_begin(struct part *part, uint64_t key, const char *name,
                    size_t length)
{
	__atomic_add_fetch(&part->unpaired, 1, __ATOMIC_RELAXED);
	/* So many are open only if ends were missed, and keys may be stale. */
	if (pairs.depth == MAX_OPEN_PAIRS)
		discard_deeper(0);
	pairs.keys[pairs.depth] = key;
	return pairs.phases[pairs.depth++] =
	               name ? phase_open(name, length, PHASE_TENTATIVE) : 0;
}

phase_id pair_end(struct part *part, uint64_t key)
{
	size_t depth = depth_of(key);

	if (depth == 0) {
		part_lose(part, part->why_unpaired);
		return 0;
	}
	phase_stop(pairs.phases[depth - 1]);
	discard_deeper(depth);
	part->has_paired = true;
	__atomic_sub_fetch(&part->unpaired, 1, __ATOMIC_RELAXED);
	return pairs.phases[--pairs.depth];
}

bool pair_is_open(uint64_t key)
{
	return depth_of(key) > 0;
}

uint64_t pair_innermost_key(void)
{
	return pairs.depth > 0 ? pairs.keys[pairs.depth - 1] : 0;
}
