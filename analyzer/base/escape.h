#ifndef PT_BASE_ESCAPE_H
#define PT_BASE_ESCAPE_H

/*
 * Escaped text is valid UTF-8 that cannot move a cursor, restyle a terminal or
 * reorder what is shown, so its width in columns is known.
 */

#include "base/buffer.h"

/* Appends `text`, writing control characters and invalid bytes like `\x1b`. */
void add_escaped(struct buffer *into, const char *text);

int escaped_width(const char *escaped);

/* The length in bytes of the longest prefix that fits in `columns`. */
size_t escaped_head(const char *escaped, int columns);

/* Appends escaped text, replacing part of it by "..." to fit in `columns`. */
void add_shortened(struct buffer *into, const char *escaped, int columns);

/*
 * The same for text that is too wide, but keeps the bytes at the offsets
 * `first` and `last` in sight, as far as there is room. They are within the
 * text.
 */
void add_shortened_around(struct buffer *into, const char *escaped, int columns,
                          size_t first, size_t last);

/* Escapes `text`, then shortens it. */
void add_fitted(struct buffer *into, const char *text, int columns);

#endif
