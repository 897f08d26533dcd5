#ifndef PT_FORMAT_PHASE_RECORDS_H
#define PT_FORMAT_PHASE_RECORDS_H

/*
 * What happened inside one process: docs/internals/trace-format.md. Strings
 * follow a fixed part, each ended by a NUL. `thread` numbers the threads of an
 * image, since the kernel's ids repeat.
 */

#include "format/process_records.h"

/* A time or a count that could not be read. */
#define PT_UNMEASURED UINT64_MAX

/* Kinds 56 to 63 are in format/stack_records.h. */
enum pt_phase_kind {
	PT_THREAD = PT_FIRST_PHASE_KIND,
	PT_PHASE,
	PT_PHASE_SUM,
	PT_GC_PAUSE,
	PT_MARKER,
	PT_MARKER_CALLS,
	PT_ATTACHMENT,
	PT_REMARK,
	PT_COUNTER,
	PT_ALLOCATION = 49,
	PT_RETRACTION,
	PT_PRESET = 53, /* only a stamp: --phases has hooked this image */
};

/* Precedes a thread's other records, and may be repeated. Then: its name. */
struct PT_PACKED pt_thread {
	struct pt_stamp stamp;
	uint32_t thread;
	uint32_t tid;
};

/* A phase's id is thread << PT_CALL_BITS | its number within the thread. */
enum {
	PT_CALL_BITS = 40
};

enum pt_phase_state {
	PT_CLOSED,
	PT_CUT_OFF,   /* its thread or image ended first */
	PT_OPEN,      /* it lasts as long as its image, unless told otherwise */
	PT_WITHDRAWN, /* it was open, and is in a sum or was discarded */
};

/*
 * Stamped with its start. Replaces an earlier one with the same `id`. Then: the
 * name, the unit (empty for the process's), the arguments.
 */
struct PT_PACKED pt_phase {
	struct pt_stamp stamp;
	uint64_t id;
	uint64_t wall_ns;
	uint64_t summed_ns; /* of the phases directly inside that are in sums */
	uint64_t cpu_ns;
	uint64_t user_ns;
	uint64_t counter_start;
	uint64_t counter_end;
	uint32_t rss_start_kib;
	uint32_t rss_end_kib;
	uint32_t thread;
	uint8_t state;
};

/* Drops all of its process's phases of one name. Then: the name. */
struct PT_PACKED pt_retraction {
	struct pt_stamp stamp;
};

/* Follows the record of the closed phase `id`. */
struct PT_PACKED pt_allocation {
	struct pt_stamp stamp;
	uint64_t id;
	uint64_t bytes; /* that its thread allocated during it */
};

/*
 * The running total of the short phases of one name on one thread. Recursive
 * calls have a separate total. Replaces an earlier record. Then: the name.
 */
struct PT_PACKED pt_phase_sum {
	struct pt_stamp stamp;
	uint64_t count;
	uint64_t wall_ns;
	uint64_t self_ns;
	uint64_t gc_ns;
	uint64_t counted; /* by the counter */
	uint32_t thread;
	uint8_t recursive;
};

/* Stamped with its start. Then: its name, its cause (empty if unknown). */
struct PT_PACKED pt_gc_pause {
	struct pt_stamp stamp;
	uint64_t wall_ns;
};

enum pt_marker_outcome {
	PT_UNMATCHED,
	PT_REFUSED,
	PT_HOOKED,
};

/* Whether an image hooked a pattern. Then: the pattern, a reason or "". */
struct PT_PACKED pt_marker {
	struct pt_stamp stamp;
	uint8_t outcome;
};

/* A thread's calls so far. Replaces an earlier one. Then: the pattern. */
struct PT_PACKED pt_marker_calls {
	struct pt_stamp stamp;
	uint64_t calls;
	uint32_t thread;
};

/* The pieces of one profile share a stamp, and are in order. Then: bytes. */
struct PT_PACKED pt_attachment {
	struct pt_stamp stamp;
	uint64_t offset;
	uint64_t total_size;
};

/* Then: a sentence for the report. */
struct PT_PACKED pt_remark {
	struct pt_stamp stamp;
};

/* The counter over all of an image's threads. Then: the counter's name. */
struct PT_PACKED pt_counter_span {
	struct pt_stamp stamp;
	uint64_t start;
	uint64_t end;
};

#endif
