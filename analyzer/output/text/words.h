#ifndef PT_OUTPUT_TEXT_WORDS_H
#define PT_OUTPUT_TEXT_WORDS_H

/* Phrases that several parts of the report use. */

#include "base/buffer.h"
#include "base/numbers.h"
#include "model/run.h"

/* Any text, made escaped and shortened to `columns`. */
void add_fitted(struct buffer *text, const char *raw, int columns);

const char *marker_status_name(enum marker_status status);

#endif
