#ifndef PT_MARKERS_HOOK_CALLBACK_PHASES_H
#define PT_MARKERS_HOOK_CALLBACK_PHASES_H

/* Lets callbacks open and close phases. Strings are copied, and may be cut. */

#include <stddef.h>
#include <stdint.h>

/* Identifies an open phase. Every function accepts 0, which means none. */
typedef uint64_t phase_id;

enum phase_listing {
	PHASE_NORMAL,
	/* Recorded even if short, with fresh CPU and RSS readings. */
	PHASE_LISTED,
	/* One of thousands: uses older readings, and its record is buffered. */
	PHASE_FREQUENT,
	/* Its end may go unseen, so it is dropped if its thread ends first. */
	PHASE_TENTATIVE,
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

/* Ends a phase without recording it. */
void phase_discard(phase_id phase);

/* Declares that all of this process's phases of that name may be wrong. */
void phase_retract(const char *name, size_t length);

/* Records the bytes that a closed PHASE_LISTED phase allocated. */
void phase_record_allocation(phase_id phase, uint64_t bytes);

/*
 * Records a phase that began at `start_ns`, ends now, and was never opened. It
 * has wall time and RSS but no CPU time. `rss_start_kib` may be PT_UNKNOWN.
 */
void phase_record(const char *name, size_t length, uint64_t start_ns,
                  uint32_t rss_start_kib);

#endif
