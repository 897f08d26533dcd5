#ifndef PT_OUTPUT_TEXT_ESCAPE_H
#define PT_OUTPUT_TEXT_ESCAPE_H

/*
 * Escaped text is valid UTF-8 that cannot move a cursor, restyle a terminal or
 * reorder what is shown, so its width in columns is known.
 */

#include "base/buffer.h"

/* Appends `text` with controls and invalid bytes as escapes, such as `\x1b`. */
void add_escaped(struct buffer *into, const char *text);

int escaped_width(const char *escaped);

/* The length in bytes of the longest start that fits `columns`. */
size_t escaped_head(const char *escaped, int columns);

/* Appends escaped text, with "..." for what exceeds `columns`. */
void add_shortened(struct buffer *into, const char *escaped, int columns);

#endif
