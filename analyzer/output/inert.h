#ifndef PT_OUTPUT_INERT_H
#define PT_OUTPUT_INERT_H

/*
 * Inert text is valid UTF-8 that cannot move a cursor, restyle a terminal or
 * reorder what is shown, so its width in columns is known.
 */

#include "base/buffer.h"

/* Appends `text` with controls and invalid bytes as escapes, such as `\x1b`. */
void inert_add(struct buffer *into, const char *text);

int inert_width(const char *inert);

/* The length in bytes of the longest start that fits `columns`. */
size_t inert_head(const char *inert, int columns);

/* Appends inert text, with "..." for what exceeds `columns`. */
void inert_add_shortened(struct buffer *into, const char *inert, int columns);

#endif
