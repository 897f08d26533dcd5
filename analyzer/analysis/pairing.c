#include "analysis/pairing.h"

#include "base/hash.h"

/* A candidate under the key of one round. */
struct entry {
	uint64_t key;
	struct candidate *candidate;
};

struct entries {
	VECTOR(struct entry) list;
};

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return a->key != b->key ? COMPARE(a->key, b->key)
	                        : COMPARE(a->candidate, b->candidate);
}

static void pair(struct candidate *a, struct candidate *b)
{
	a->partner = b->id;
	b->partner = a->id;
}

static bool are_twins(const struct candidate *a, const struct candidate *b)
{
	return a->traits.identity == b->traits.identity &&
	       a->traits.likeness[0] == b->traits.likeness[0];
}

/* Lists the unpaired by identity and one likeness, if there is such a one. */
static void list_entries(struct entries *entries, struct candidates *side,
                         int likeness)
{
	entries->list.count = 0;
	FOR_EACH (candidate, &side->list) {
		uint64_t key = candidate->traits.identity;

		if (candidate->partner != NONE)
			continue;
		if (likeness < LIKENESS_COUNT)
			key = hash_combine(
				key, candidate->traits.likeness[likeness]);
		VECTOR_PUSH(&entries->list, (struct entry){ key, candidate });
	}
	VECTOR_SORT(&entries->list, compare_entries);
}

static void pair_entries(const struct entries *earlier,
                         const struct entries *later, bool twins_only)
{
	size_t i = 0, j = 0;

	while (i < earlier->list.count && j < later->list.count) {
		const struct entry *a = &earlier->list.items[i];
		const struct entry *b = &later->list.items[j];

		if (a->key == b->key &&
		    (!twins_only || are_twins(a->candidate, b->candidate)))
			pair(a->candidate, b->candidate);
		i += a->key <= b->key;
		j += b->key <= a->key;
	}
}

/* Most items have the same children in the same order every time. */
static bool pair_in_step(struct candidates *earlier, struct candidates *later)
{
	size_t count = MIN(earlier->list.count, later->list.count);

	for (size_t i = 0; i < count; i++) {
		if (!are_twins(&earlier->list.items[i], &later->list.items[i]))
			return false;
		pair(&earlier->list.items[i], &later->list.items[i]);
	}
	return true;
}

void pair_candidates(struct candidates *earlier, struct candidates *later)
{
	struct entries a = { 0 }, b = { 0 };

	if (pair_in_step(earlier, later))
		return;

	/* First, twins that are the same occurrence of their identity. */
	list_entries(&a, earlier, LIKENESS_COUNT);
	list_entries(&b, later, LIKENESS_COUNT);
	pair_entries(&a, &b, true);
	for (int likeness = 0; likeness <= LIKENESS_COUNT; likeness++) {
		list_entries(&a, earlier, likeness);
		list_entries(&b, later, likeness);
		pair_entries(&a, &b, false);
	}
	VECTOR_RELEASE(&a.list);
	VECTOR_RELEASE(&b.list);
}
