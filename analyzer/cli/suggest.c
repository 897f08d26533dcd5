#include "cli/suggest.h"

#include "base/macros.h"

#include <stdio.h>
#include <string.h>

enum {
	MAX_WORD_LENGTH = 32
};

/* Counts insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b,
                            size_t b_length)
{
	size_t cost[MAX_WORD_LENGTH + 1][MAX_WORD_LENGTH + 1] = { 0 };

	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = i + j;
				continue;
			}
			size_t best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
			best = MIN(best,
			           cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] &&
			    a[i - 2] == b[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_length][b_length];
}

void suggestion_consider(struct suggestion *suggestion, const char *word)
{
	const char *typed = suggestion->typed;
	size_t typed_length = strlen(typed), length = strcspn(word, "|");
	if (typed_length > MAX_WORD_LENGTH || length > MAX_WORD_LENGTH)
		return;

	size_t distance = edit_distance(typed, typed_length, word, length);
	if (typed_length > 1 &&
	    !strncmp(typed, word, MIN(typed_length, length)))
		distance = MIN(distance, 1);
	if (distance > (length + 2) / 3 ||
	    (suggestion->best && distance >= suggestion->distance))
		return;

	suggestion->best = word;
	suggestion->distance = distance;
}

const char *suggestion_text(struct suggestion *suggestion, const char *prefix)
{
	if (suggestion->best)
		snprintf(suggestion->text, sizeof suggestion->text,
		         "; did you mean '%s%.*s'?", prefix,
		         (int)strcspn(suggestion->best, "|"), suggestion->best);
	return suggestion->text;
}
