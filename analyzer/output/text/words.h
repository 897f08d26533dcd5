#ifndef PT_OUTPUT_TEXT_WORDS_H
#define PT_OUTPUT_TEXT_WORDS_H

/* Phrases that several parts of the report use. */

#include "base/buffer.h"
#include "model/run.h"
#include "output/text/numbers.h"

/* "1 link", "1,200 links". `plural` is what the noun gains: "s" or "es". */
void add_counted(struct buffer *text, int64_t count, const char *noun,
                 const char *plural);

/* Any text, made escaped and shortened to `columns`. */
void add_fitted(struct buffer *text, const char *raw, int columns);

/* "exit 1", "killed by SIGKILL", or nothing if the ending is unknown. */
struct formatted human_ending(int exit_code, int signal);

/* "52 MB", or "<=52 MB" for an upper bound. */
struct formatted human_rss(int64_t bytes, bool is_bound);

const char *marker_status_name(enum marker_status status);

#endif
