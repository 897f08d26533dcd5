#include "analysis/diff/row_matching.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/classify/temporary.h"

enum {
	MAX_TAIL = 16 /* path components */
};

/* A map cannot hold NONE - 1. */
#define AMBIGUOUS (NONE - 2)

struct match_side {
	const struct metrics_table *metrics;
	uint32_t *partners;
};

static uint64_t tail_key(const struct metrics_row *row, int depth,
                         struct buffer *scratch)
{
	const char *tail = path_tail(row->name, depth);
	const char *name = path_name(tail);

	buffer_truncate(scratch, 0);
	buffer_add(scratch, tail, (size_t)(name - tail));
	stable_name(scratch, name);
	return hash_string(row->kind, buffer_text(scratch));
}

static bool needs_match(const struct match_side *side, uint32_t id)
{
	enum row_kind kind = side->metrics->rows.items[id].kind;

	return side->partners[id] == NONE &&
	       (kind == ROW_TOOL || kind == ROW_UNIT);
}

static struct map index_unmatched(const struct match_side *side, int depth,
                                  struct buffer *scratch)
{
	struct map tails = { 0 };

	for (uint32_t id = 0; id < side->metrics->rows.count; id++) {
		if (!needs_match(side, id))
			continue;

		uint64_t key = tail_key(&side->metrics->rows.items[id], depth,
		                        scratch);
		if (map_get_or_put(&tails, key, id) != id)
			map_put(&tails, key, AMBIGUOUS);
	}
	return tails;
}

/* Returns whether a longer tail might pair more. */
static bool pair_by_tail(const struct match_side *before,
                         const struct match_side *after, int depth)
{
	struct buffer scratch = { 0 };
	struct map ours = index_unmatched(before, depth, &scratch);
	struct map theirs = index_unmatched(after, depth, &scratch);
	bool undecided = false;

	for (uint32_t id = 0; id < before->metrics->rows.count; id++) {
		if (!needs_match(before, id))
			continue;

		uint64_t key = tail_key(&before->metrics->rows.items[id], depth,
		                        &scratch);
		uint32_t partner = map_get(&theirs, key);
		if (partner < AMBIGUOUS && map_get(&ours, key) == id) {
			before->partners[id] = partner;
			after->partners[partner] = id;
		} else {
			undecided |= partner != NONE;
		}
	}
	map_release(&ours);
	map_release(&theirs);
	buffer_release(&scratch);
	return undecided;
}

static uint32_t *pair_by_name(const struct metrics_table *metrics,
                              const struct metrics_table *other)
{
	uint32_t *partners = ALLOCATE(uint32_t, metrics->rows.count);
	uint32_t *next = partners;

	FOR_EACH (row, &metrics->rows)
		*next++ = metrics_find(other, row->kind, row->name);
	return partners;
}

uint32_t *match_rows(const struct metrics_table *before,
                     const struct metrics_table *after)
{
	struct match_side earlier = { before, pair_by_name(before, after) };
	struct match_side later = { after, pair_by_name(after, before) };
	int depth = 1;

	while (pair_by_tail(&earlier, &later, depth) && depth < MAX_TAIL)
		depth++;
	free(later.partners);
	return earlier.partners;
}
