#ifndef PT_OUTPUT_TEXT_NUMBERS_H
#define PT_OUTPUT_TEXT_NUMBERS_H

/* Values as people read them. UNKNOWN gives an empty string. */

#include <stdint.h>

/* Returned by value, so `human_time(ns).text` can be a printf argument. */
struct formatted {
	char text[32];
};

struct formatted human_time(int64_t ns);                   /* 1.47 s, 12.3 ms */
struct formatted human_size(int64_t bytes);                /* 52 MB, of 10^6 */
struct formatted human_count(int64_t count);               /* 12,345 */
struct formatted human_share(int64_t part, int64_t whole); /* 80%, 0.4% */

#endif
