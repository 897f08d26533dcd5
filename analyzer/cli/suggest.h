#ifndef PT_CLI_SUGGEST_H
#define PT_CLI_SUGGEST_H

/* Finds the word that a mistyped one was meant to be. */

#include <stddef.h>

/* Initialize as `{ .typed = word }`. */
struct suggestion {
	const char *typed;
	const char *best;
	size_t distance;
	char text[96];
};

/*
 * Keeps a pointer to `word` if it is similar enough, and the closest so far.
 * A word also ends at "|", as in a list of choices.
 */
void suggestion_consider(struct suggestion *suggestion, const char *word);

/* "; did you mean 'PREFIXWORD'?", or an empty string. */
const char *suggestion_text(struct suggestion *suggestion, const char *prefix);

#endif
