#ifndef PT_FORMAT_BUNDLE_RECORDS_H
#define PT_FORMAT_BUNDLE_RECORDS_H

/* Many PHASE and PHASE_SUM records in one: docs/internals/trace-format.md. */

#include "format/phase_records.h"
#include "format/varint.h"

enum {
	PT_BUNDLE = 42,
	PT_MAX_BUNDLE_TEXT = 256 << 10, /* all its records' strings */
	PT_MAX_COPY = 255,
	PT_MAX_FIELDS = 12,
};

/*
 * Then these varints for each record:
 *
 * - A mask. Bit 0 is the index of its layout. Bit 1 + N says that field N
 *   differs from the last record with that layout, or at first from 0.
 * - Each such difference, in zigzag form.
 * - The size of its strings. Then, until they are complete, a count and that
 *   many bytes; and unless they are now complete, the length of a copy and how
 *   far back it starts in the strings of all the records so far.
 */
struct PT_PACKED pt_bundle {
	struct pt_stamp stamp;
};

/* The size of each field after the image's id, up to a 0. */
static const struct pt_layout {
	uint8_t kind;
	uint8_t sizes[PT_MAX_FIELDS + 1];
} pt_layouts[2] = {
	{ PT_PHASE, { 8, 8, 8, 8, 8, 8, 8, 8, 4, 4, 4, 1 } },
	{ PT_PHASE_SUM, { 8, 8, 8, 8, 8, 8, 4, 1 } },
};

static inline uint64_t pt_zigzag(uint64_t difference)
{
	return difference << 1 ^ -(difference >> 63);
}

static inline uint64_t pt_unzigzag(uint64_t number)
{
	return number >> 1 ^ -(number & 1);
}

#endif
