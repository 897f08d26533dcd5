#ifndef PT_OUTPUT_TEXT_SHELL_WORD_H
#define PT_OUTPUT_TEXT_SHELL_WORD_H

/*
 * Quotes arguments so that bash, ksh and zsh read them back unchanged. The
 * result is also safe to print on a terminal.
 */

#include "base/buffer.h"

void shell_word_add(struct buffer *into, const char *word);

/* `words` ends with NULL. */
void shell_words_add(struct buffer *into, const char *const *words);

#endif
