#include "analysis/aggregate/pairing.h"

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

static bool goes_by(const struct candidate *candidate, enum bearing bearing)
{
	return candidate->thresholded && candidate->traits.bearing == bearing;
}

static uint64_t identity_of(const struct candidate *candidate)
{
	const struct traits *traits = &candidate->traits;

	return goes_by(candidate, BEARING_CALL)
	               ? hash_combine(traits->identity, traits->position)
	               : traits->identity;
}

static bool are_twins(const struct candidate *a, const struct candidate *b)
{
	return identity_of(a) == identity_of(b) &&
	       a->traits.likeness[0] == b->traits.likeness[0];
}

/* Lists the unpaired by identity and one likeness, if there is such a one. */
static void list_entries(struct entries *entries, struct candidates *side,
                         int likeness)
{
	entries->list.count = 0;
	FOR_EACH (candidate, &side->list) {
		uint64_t key = identity_of(candidate);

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

static int compare_positions(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return COMPARE(a->key, b->key)
	               ?: COMPARE((int)a->candidate->traits.position,
	                          (int)b->candidate->traits.position);
}

static void list_by_time(struct entries *entries, struct candidates *side)
{
	FOR_EACH (candidate, &side->list) {
		const struct traits *traits = &candidate->traits;
		uint64_t key =
			hash_combine(traits->identity, traits->likeness[0]);

		if (goes_by(candidate, BEARING_TIME))
			VECTOR_PUSH(&entries->list,
			            (struct entry){ key, candidate });
	}
	VECTOR_SORT(&entries->list, compare_positions);
}

static int distance(const struct entry *a, const struct entry *b)
{
	return abs(a->candidate->traits.position -
	           b->candidate->traits.position);
}

/* Whether the entry after the one `at` suits `other` better. */
static bool next_is_nearer(const struct entries *entries, size_t at,
                           const struct entry *other)
{
	const struct entry *entry = &entries->list.items[at];

	return at + 1 < entries->list.count && entry[1].key == other->key &&
	       distance(entry + 1, other) < distance(entry, other);
}

static void pair_nearest(const struct entries *earlier,
                         const struct entries *later)
{
	size_t i = 0, j = 0;

	while (i < earlier->list.count && j < later->list.count) {
		const struct entry *a = &earlier->list.items[i];
		const struct entry *b = &later->list.items[j];
		int order = COMPARE(a->key, b->key);

		if (order < 0 || (order == 0 && next_is_nearer(earlier, i, b)))
			i++;
		else if (order > 0 || next_is_nearer(later, j, a))
			j++;
		else
			pair(earlier->list.items[i++].candidate,
			     later->list.items[j++].candidate);
	}
}

/* Most items have the same children in the same order every time. */
static bool pair_in_step(struct candidates *earlier, struct candidates *later)
{
	size_t count = MIN(earlier->list.count, later->list.count);

	if (count > 0 && earlier->list.count != later->list.count)
		return false;
	for (size_t i = 0; i < count; i++) {
		if (!are_twins(&earlier->list.items[i], &later->list.items[i]))
			return false;
	}
	for (size_t i = 0; i < count; i++)
		pair(&earlier->list.items[i], &later->list.items[i]);
	return true;
}

void pair_candidates(struct candidates *earlier, struct candidates *later)
{
	struct entries a = { 0 }, b = { 0 };

	if (pair_in_step(earlier, later))
		return;

	list_by_time(&a, earlier);
	list_by_time(&b, later);
	pair_nearest(&a, &b);

	/* Then twins that are the same occurrence of their identity. */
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
