#ifndef PT_MARKERS_HOOK_CALLBACK_PHASES_H
#define PT_MARKERS_HOOK_CALLBACK_PHASES_H

/*
 * Each thread's stack of open phases. For hooks' callbacks and the other entry
 * points of the module. Strings are copied; overlong ones are cut.
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Names an open phase within its process. Zero names none, and is accepted. */
typedef uint64_t phase_id;

enum phase_listing {
	PHASE_USUAL,
	/* However short, and with CPU and RSS read at its very start and end.
	 */
	PHASE_LISTED,
	/* One of thousands: older readings will do, and its record can wait. */
	PHASE_FREQUENT,
};

/*
 * Begins a phase that lasts until phase_close(), whatever functions return in
 * between. `text`, its name, needs no terminator.
 */
phase_id phase_open(const char *text, size_t length,
                    enum phase_listing listing);

/* Each ignores a phase that is not open on this thread. */
void phase_add_argument(phase_id phase, const char *text, size_t length);
void phase_set_unit(phase_id phase, const char *text, size_t length);

/* Stops its clock, and leaves the rest of the work to phase_close(). */
void phase_stop(phase_id phase);

/* Phases may end in any order. */
void phase_close(phase_id phase);

/*
 * Lists an interval on this thread that ends now and was never open on it. It
 * has wall time and the RSS after; `rss_start_kib` may be PT_UNKNOWN.
 */
void phase_record(const char *name, size_t length, uint64_t start_ns,
                  uint32_t rss_start_kib);

#endif
