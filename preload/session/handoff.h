#ifndef PT_SESSION_HANDOFF_H
#define PT_SESSION_HANDOFF_H

/*
 * What a parent tells a new image through one more variable. The image removes
 * it, with all else that was added, before the program can see it.
 */

#include "format/process_records.h"
#include "session/settings.h"
#include "sys/bytes.h"

#define HANDOFF_PREFIX "PHASETRACE_PARENT="

/* Put before the entry of an LD_PRELOAD that we had to change. */
#define SAVED_PREFIX "PHASETRACE_SAVED_"

/* The bits below these say which settings were added. */
enum handoff_flag {
	ADDED_PRELOAD = 1 << SETTING_COUNT,
	REPLACES_PARENT = ADDED_PRELOAD << 1,
	OWES_SUMMARY = ADDED_PRELOAD << 2,
	OUTPUT_IS_TEMPORARY = ADDED_PRELOAD << 3,
};

struct handoff {
	uint64_t parent;
	uint64_t spawn_ns;
	uint32_t flags;
	uint32_t pid; /* of the image meant, where that is known; or 0 */
};

enum {
	HANDOFF_SIZE = sizeof HANDOFF_PREFIX + (size_t)3 * HEX_DIGITS
};

/* Writes the whole entry. */
void handoff_format(char entry[HANDOFF_SIZE], const struct handoff *handoff);

bool handoff_parse(const char *entry, struct handoff *handoff);

/* The START of the image that it is meant for, with an id made from `seed`. */
struct pt_start handoff_start(const struct handoff *handoff, uint64_t seed,
                              uint64_t now_ns);

/* Restores `environ` to what the parent meant to pass. */
void handoff_hide(const struct handoff *handoff);

#endif
