#ifndef PT_LAUNCH_TRACE_FILE_RECORDS_H
#define PT_LAUNCH_TRACE_FILE_RECORDS_H

/* Encodes records one after another, so that one write appends them all. */

#include "base/buffer.h"
#include "format/launch_records.h"

/* Starts a record with its fixed part. Returns a mark for record_end(). */
size_t record_begin(struct buffer *records, const void *fixed, size_t size);

/* NULL is the empty string. */
void record_add_string(struct buffer *records, const char *text);

/* Seals what was added since `mark`, cut short if it is too long. */
void record_end(struct buffer *records, size_t mark, unsigned kind);

/* A record with no strings. */
void record_add(struct buffer *records, enum pt_kind kind, const void *fixed,
                size_t size);

/* A record of a stamp and `items`, unless there are none. Empties `items`. */
void record_add_list(struct buffer *records, enum pt_kind kind,
                     struct pt_stamp stamp, struct buffer *items);

void record_add_note(struct buffer *records, struct pt_stamp stamp,
                     const char *sentence);

/* Adds an empty note of `size` bytes in all, which readers pass over. */
void record_add_filler(struct buffer *records, size_t size);

enum {
	SMALLEST_FILLER = sizeof(struct pt_header) + sizeof(struct pt_note) + 1
};

#endif
