#ifndef PT_TRACE_PHASES_PHASE_READER_H
#define PT_TRACE_PHASES_PHASE_READER_H

/* Shared by the files that read phase records. Any body may be malformed. */

#include "base/buffer.h"
#include "base/hash.h"
#include "format/phase_records.h"
#include "trace/state.h"

/* A position in a record whose fixed part is known to be complete. */
struct record_cursor {
	const void *fixed;
	struct bytes rest; /* not yet read */
	uint64_t stamp_ns;
	int64_t time_ns; /* within the run, or UNKNOWN if that is absurd */
	uint64_t image;  /* its id; a fork and its exec have different ids */
	uint32_t process;
};

/* Where a phase is stored, in case a later record replaces it. */
struct phase_slot {
	uint32_t phase;
	uint8_t state; /* an enum pt_phase_state */
};

struct partial_profile {
	struct buffer bytes;
	uint32_t process;
	bool is_whole; /* and added to the run's attachments */
};

struct phase_reader {
	struct run *run;
	const struct trace_ids *ids;
	struct map threads;      /* by image and number */
	struct map phases_by_id; /* into `slots`, by image and id */
	struct map sums;         /* by thread, name and recursion */
	struct map retracted;    /* by process and name */
	VECTOR(struct phase_slot) slots;
	VECTOR(const char *) arguments;
	struct map symbols; /* into `demangled` */
	VECTOR(const char *) demangled;

	struct map markers; /* by pattern */
	struct map callers; /* into `calls`, by image, thread and pattern */
	VECTOR(int64_t) calls;

	struct map compiles; /* by process: its first include */

	struct map pieces; /* into `profiles`, by stamp */
	VECTOR(struct partial_profile) profiles;
};

/* UNKNOWN if it was not measured, or is absurd. */
static inline int64_t checked_value(uint64_t value)
{
	return value < MEASURE_LIMIT ? (int64_t)value : UNKNOWN;
}

/* A map key for a number that is unique only within the record's image. */
static inline uint64_t image_key(const struct record_cursor *cursor,
                                 uint64_t number)
{
	return hash_combine(hash_combine(0, cursor->image), number);
}

typedef void record_handler(struct phase_reader *reader,
                            struct record_cursor *cursor);

/* phases.c */
record_handler handle_thread, handle_phase, handle_phase_sum, handle_gc_pause;
record_handler handle_allocation, handle_retraction;
void finish_phases(struct phase_reader *reader);

/* includes.c */
record_handler handle_includes, handle_deferred, handle_templates;

/* markers.c */
record_handler handle_marker, handle_marker_calls, handle_preset;

#endif
