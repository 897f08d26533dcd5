#ifndef PT_TRACE_READER_H
#define PT_TRACE_READER_H

/* Finds the intact records in a trace that may be damaged or still growing. */

#include "base/pool.h"
#include "io/input.h"

struct record {
	unsigned kind;
	const char *body;
	size_t size;
};

/* Start one as `{ .in = input }`. */
struct record_reader {
	struct input *in;
	struct bytes ahead; /* peeked and not yet passed */
	size_t passed;      /* of the last peek */
	uint64_t damaged_bytes;
	uint64_t wasted_bytes; /* checksummed in vain */
};

/*
 * Returns 1 with the next intact record, 0 at the end, or -1 with `err` filled.
 * Damaged bytes are counted and skipped: a killed build leaves them behind. The
 * body is borrowed until the next call.
 */
int record_reader_next(struct record_reader *reader, struct record *out,
                       struct error *err);

/* Whether a whole, intact record of any version starts the bytes. */
bool starts_with_record(struct bytes bytes);

/* The version in a header that starts the bytes, intact or not; else 0. */
unsigned claimed_version(struct bytes bytes);

/* Takes a body's next string, which may lack its NUL. NULL at the end. */
const char *take_string(struct pool *strings, struct bytes *rest);

/* The same, but also NULL for an empty string. */
const char *take_name(struct pool *strings, struct bytes *rest);

/* Returns false if `rest` does not begin with a whole varint. */
bool take_varint(struct bytes *rest, uint64_t *number);

/* Returns -1. */
int fail_as_newer(const struct input *in, unsigned version, struct error *err);

#endif
