#ifndef PT_OUTPUT_TEXT_WORDS_H
#define PT_OUTPUT_TEXT_WORDS_H

/* Phrases that several parts of the report use. */

#include "base/buffer.h"
#include "model/run.h"
#include "output/text/numbers.h"

/* "1 link", "1,200 links". `plural` is what the noun gains: "s" or "es". */
void add_counted(struct buffer *text, int64_t count, const char *noun,
                 const char *plural);

/* A program's name and its arguments: as many as anyone would read. */
void add_words(struct buffer *text, const char *name, const char *const *args);

/* Its tool and arguments. */
void add_command(struct buffer *text, const struct process *process);

/* A utility that only inherited its unit is better known by its command. */
bool is_known_by_unit(const struct run *run, const struct process *process);

/* Its tool and unit, or else its command. */
void add_process(struct buffer *text, const struct run *run,
                 const struct process *process);

/* Any text, made escaped and shortened to `columns`. */
void add_fitted(struct buffer *text, const char *raw, int columns);

/* "exit 1", "killed by SIGKILL", or nothing if the ending is unknown. */
struct formatted human_ending(int exit_code, int signal);

/* "52 MB", or "<=52 MB" for an upper bound. */
struct formatted human_rss(int64_t bytes, bool is_bound);

const char *marker_status_name(enum marker_status status);

#endif
