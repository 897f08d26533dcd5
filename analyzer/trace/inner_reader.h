#ifndef PT_TRACE_INNER_READER_H
#define PT_TRACE_INNER_READER_H

/* What the files that read inner records share. Any body may be hostile. */

#include "base/buffer.h"
#include "base/hash.h"
#include "format/phase_records.h"
#include "trace/inner.h"

/* A record of a known process, whose fixed part is whole. */
struct inner_item {
	const void *fixed;
	const char *rest; /* what follows it */
	const char *end;
	uint64_t stamp_ns;
	uint64_t image; /* a fork and its exec are two, in one process */
	uint32_t process;
};

/* A phase that a later record may replace. */
struct open_phase {
	uint32_t phase;
	uint8_t state; /* an enum pt_phase_state */
};

struct partial_profile {
	struct buffer bytes;
	uint32_t process;
	bool is_whole; /* and so among the run's attachments */
};

struct inner_reader {
	struct run *run;
	struct map threads; /* by image and number */
	struct map listed;  /* into `states`, by image and id */
	struct map sums;    /* by thread, name and recursion */
	VECTOR(struct open_phase) states;
	VECTOR(const char *) arguments;
	struct map symbols; /* into `demangled` */
	VECTOR(const char *) demangled;

	struct map markers; /* by pattern */
	struct map callers; /* into `calls`, by image, thread and pattern */
	VECTOR(int64_t) calls;

	struct map pieces; /* into `profiles`, by stamp */
	VECTOR(struct partial_profile) profiles;
};

/* The next string, interned; NULL if none is left. It may lack its NUL. */
const char *inner_string(struct inner_reader *reader, struct inner_item *item);

/* UNKNOWN if it was not measured, or is absurd. */
static inline int64_t inner_value(uint64_t value)
{
	return value < MEASURE_LIMIT ? (int64_t)value : UNKNOWN;
}

/* The record's time within the run, or UNKNOWN if that is absurd. */
int64_t inner_time(const struct inner_reader *reader,
                   const struct inner_item *item);

/* For a number that means something only within the record's image. */
static inline uint64_t inner_key(const struct inner_item *item, uint64_t number)
{
	return hash_combine(hash_combine(0, item->image), number);
}

typedef void inner_handler(struct inner_reader *reader,
                           struct inner_item *item);

/* inner_phases.c */
inner_handler inner_thread, inner_phase, inner_sum, inner_gc_pause;
void inner_finish_phases(struct inner_reader *reader);

/* inner_markers.c */
inner_handler inner_marker, inner_marker_calls;

#endif
