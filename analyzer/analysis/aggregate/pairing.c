#include "analysis/aggregate/pairing.h"

#include "base/hash.h"

/* Each round sorts both sides by a key, and joins them on it. */
struct pair_entry {
	uint64_t key;
	struct sibling *sibling;
};

struct pair_entries {
	VECTOR(struct pair_entry) list;
};

static int compare_entries(const void *left, const void *right)
{
	const struct pair_entry *a = left, *b = right;

	return a->key != b->key ? COMPARE(a->key, b->key)
	                        : COMPARE(a->sibling, b->sibling);
}

static void pair(struct sibling *a, struct sibling *b)
{
	a->partner = b->id;
	b->partner = a->id;
}

static bool uses_position(const struct sibling *sibling,
                          enum position_kind kind)
{
	return sibling->thresholded && sibling->match.position_kind == kind;
}

static uint64_t identity_of(const struct sibling *sibling)
{
	const struct match_key *match = &sibling->match;

	return uses_position(sibling, POSITION_CALL)
	               ? hash_combine(match->identity, match->position)
	               : match->identity;
}

static bool are_identical(const struct sibling *a, const struct sibling *b)
{
	return identity_of(a) == identity_of(b) &&
	       a->match.tiebreaks[0] == b->match.tiebreaks[0];
}

/* Sorts the unpaired by identity and, below TIEBREAK_COUNT, that tiebreak. */
static void list_entries(struct pair_entries *entries, struct siblings *side,
                         int level)
{
	entries->list.count = 0;
	FOR_EACH (sibling, &side->list) {
		uint64_t key = identity_of(sibling);

		if (sibling->partner != NONE)
			continue;
		if (level < TIEBREAK_COUNT)
			key = hash_combine(key,
			                   sibling->match.tiebreaks[level]);
		VECTOR_PUSH(&entries->list,
		            (struct pair_entry){ key, sibling });
	}
	VECTOR_SORT(&entries->list, compare_entries);
}

static void pair_entries(const struct pair_entries *earlier,
                         const struct pair_entries *later, bool identical_only)
{
	size_t i = 0, j = 0;

	while (i < earlier->list.count && j < later->list.count) {
		const struct pair_entry *a = &earlier->list.items[i];
		const struct pair_entry *b = &later->list.items[j];

		if (a->key == b->key &&
		    (!identical_only || are_identical(a->sibling, b->sibling)))
			pair(a->sibling, b->sibling);
		i += a->key <= b->key;
		j += b->key <= a->key;
	}
}

static int compare_positions(const void *left, const void *right)
{
	const struct pair_entry *a = left, *b = right;

	return COMPARE(a->key, b->key)
	               ?: COMPARE((int)a->sibling->match.position,
	                          (int)b->sibling->match.position);
}

static void list_by_time(struct pair_entries *entries, struct siblings *side)
{
	FOR_EACH (sibling, &side->list) {
		const struct match_key *match = &sibling->match;
		uint64_t key =
			hash_combine(match->identity, match->tiebreaks[0]);

		if (uses_position(sibling, POSITION_TIME))
			VECTOR_PUSH(&entries->list,
			            (struct pair_entry){ key, sibling });
	}
	VECTOR_SORT(&entries->list, compare_positions);
}

static int distance(const struct pair_entry *a, const struct pair_entry *b)
{
	return abs(a->sibling->match.position - b->sibling->match.position);
}

/* Whether the entry after `at` is nearer to `other` than the one at `at`. */
static bool next_is_nearer(const struct pair_entries *entries, size_t at,
                           const struct pair_entry *other)
{
	const struct pair_entry *entry = &entries->list.items[at];

	return at + 1 < entries->list.count && entry[1].key == other->key &&
	       distance(entry + 1, other) < distance(entry, other);
}

static void pair_nearest(const struct pair_entries *earlier,
                         const struct pair_entries *later)
{
	size_t i = 0, j = 0;

	while (i < earlier->list.count && j < later->list.count) {
		const struct pair_entry *a = &earlier->list.items[i];
		const struct pair_entry *b = &later->list.items[j];
		int order = COMPARE(a->key, b->key);

		if (order < 0 || (order == 0 && next_is_nearer(earlier, i, b)))
			i++;
		else if (order > 0 || next_is_nearer(later, j, a))
			j++;
		else
			pair(earlier->list.items[i++].sibling,
			     later->list.items[j++].sibling);
	}
}

/* Most nodes have the same children in the same order in every run. */
static bool pair_in_order(struct siblings *earlier, struct siblings *later)
{
	size_t count = MIN(earlier->list.count, later->list.count);

	if (count > 0 && earlier->list.count != later->list.count)
		return false;
	for (size_t i = 0; i < count; i++) {
		if (!are_identical(&earlier->list.items[i],
		                   &later->list.items[i]))
			return false;
	}
	for (size_t i = 0; i < count; i++)
		pair(&earlier->list.items[i], &later->list.items[i]);
	return true;
}

void pair_siblings(struct siblings *earlier, struct siblings *later)
{
	struct pair_entries a = { 0 }, b = { 0 };

	if (pair_in_order(earlier, later))
		return;

	list_by_time(&a, earlier);
	list_by_time(&b, later);
	pair_nearest(&a, &b);

	/* Pair the nth of an identity with the nth, if they are identical. */
	list_entries(&a, earlier, TIEBREAK_COUNT);
	list_entries(&b, later, TIEBREAK_COUNT);
	pair_entries(&a, &b, true);
	for (int level = 0; level <= TIEBREAK_COUNT; level++) {
		list_entries(&a, earlier, level);
		list_entries(&b, later, level);
		pair_entries(&a, &b, false);
	}
	VECTOR_RELEASE(&a.list);
	VECTOR_RELEASE(&b.list);
}
