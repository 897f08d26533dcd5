#ifndef PT_OUTPUT_TEXT_SHELL_WORD_H
#define PT_OUTPUT_TEXT_SHELL_WORD_H

/* Arguments as escaped text that bash, ksh and zsh read back unchanged. */

#include "base/buffer.h"

void shell_word_add(struct buffer *into, const char *word);

/* `words` ends with NULL. */
void shell_words_add(struct buffer *into, const char *const *words);

#endif
