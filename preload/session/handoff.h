#ifndef PT_SESSION_HANDOFF_H
#define PT_SESSION_HANDOFF_H

/*
 * The handoff is an environment variable that tells a new image who started it.
 * The image removes it, and all else that we added, before main runs.
 */

#include "format/process_records.h"
#include "session/settings.h"
#include "sys/bytes.h"

#define HANDOFF_PREFIX "PHASETRACE_PARENT="

/* Put before the entry of an LD_PRELOAD that we had to change. */
#define SAVED_PREFIX "PHASETRACE_SAVED_"

/* Bits 0 to SETTING_COUNT - 1 say which settings were added. */
enum handoff_flag {
	ADDED_PRELOAD = 1 << SETTING_COUNT,
	REPLACES_PARENT = ADDED_PRELOAD << 1,
	SUMMARY_PENDING = ADDED_PRELOAD << 2,
	OUTPUT_IS_TEMPORARY = ADDED_PRELOAD << 3,
};

struct handoff {
	uint64_t parent;
	uint64_t spawn_ns;
	uint32_t flags;
	uint32_t pid; /* of the receiving process, or 0 if unknown */
};

enum {
	HANDOFF_SIZE = sizeof HANDOFF_PREFIX + (size_t)3 * HEX_DIGITS
};

/* Writes the whole entry. */
void handoff_format(char entry[HANDOFF_SIZE], const struct handoff *handoff);

bool handoff_parse(const char *entry, struct handoff *handoff);

/* The START of the receiving image, with an id made from `seed`. */
struct pt_start handoff_start(const struct handoff *handoff, uint64_t seed,
                              uint64_t now_ns);

/* Restores `environ` to what the parent meant to pass. */
void handoff_hide(const struct handoff *handoff);

#endif
