#include "analysis/aggregate/extremes.h"

#include "base/macros.h"

enum {
	BATCH = 256
};

static int compare_extremes(const void *left, const void *right, void *context)
{
	const struct extremes *extremes = context;
	const struct extreme *a = left, *b = right;

	if (a->value == b->value)
		return COMPARE(a->source, b->source);
	return extremes->largest ? COMPARE(b->value, a->value)
	                         : COMPARE(a->value, b->value);
}

void extremes_settle(struct extremes *extremes)
{
	struct extreme *items = extremes->list.items;
	size_t kept = 0;

	if (extremes->list.count > 1)
		qsort_r(items, extremes->list.count, sizeof *items,
		        compare_extremes, extremes);
	FOR_EACH (entry, &extremes->list) {
		if (extremes->distinct && kept &&
		    items[kept - 1].value == entry->value)
			items[kept - 1].occurrences += entry->occurrences;
		else if (kept < extremes->limit)
			items[kept++] = *entry;
	}
	extremes->list.count = kept;
	extremes->full = kept == extremes->limit;
}

bool extremes_admit(const struct extremes *extremes, int64_t value)
{
	if (extremes->limit == 0)
		return false;
	if (!extremes->full)
		return true;

	int64_t bar = extremes->list.items[extremes->limit - 1].value;
	return extremes->largest ? value >= bar : value <= bar;
}

void extremes_add(struct extremes *extremes, int64_t value, uint64_t source)
{
	if (!extremes_admit(extremes, value))
		return;
	VECTOR_PUSH(&extremes->list, (struct extreme){ value, 1, source });
	if (extremes->list.count / 2 >= extremes->limit + BATCH)
		extremes_settle(extremes);
}
