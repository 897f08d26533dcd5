#ifndef PT_BASE_NUMBERS_H
#define PT_BASE_NUMBERS_H

/* Formats numbers for people. UNKNOWN gives an empty string. */

#include <stdbool.h>
#include <stdint.h>

struct buffer;

/* Returned by value, so `human_time(ns).text` can be a printf argument. */
struct formatted {
	char text[32];
};

struct formatted human_time(int64_t ns);                   /* 1.47 s, 12.3 ms */
struct formatted human_size(int64_t bytes);                /* 52 MB (10^6 B) */
struct formatted human_growth(int64_t bytes);              /* +23 MB */
struct formatted human_count(int64_t count);               /* 12,345 */
struct formatted human_share(int64_t part, int64_t whole); /* 80%, 0.4% */

/* "1.20 s", or "~1.20 s" for an estimate. */
struct formatted human_estimate(int64_t ns, bool approximate);

/* "52 MB", or "<=52 MB" for an upper bound. */
struct formatted human_rss(int64_t bytes, bool is_bound);

/* "exit 1", "killed by SIGKILL", or "" if neither is known. */
struct formatted human_ending(int exit_code, int signal);

/* "2025-03-09T14:05:00Z", in UTC. */
struct formatted iso_date(int64_t unix_ns);

/* "1 link", "1,200 links". `plural` is the suffix: "s" or "es". */
void add_counted(struct buffer *text, int64_t count, const char *noun,
                 const char *plural);

#endif
