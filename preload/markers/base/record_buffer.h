#ifndef PT_MARKERS_BASE_RECORD_BUFFER_H
#define PT_MARKERS_BASE_RECORD_BUFFER_H

/* Collects records in the caller's memory, to append them in few writes. */

#include <stddef.h>
#include <stdint.h>

struct record_buffer {
	char *data;
	size_t capacity;
	size_t size;   /* including the unfinished record */
	size_t sealed; /* the size of the finished records */
	unsigned kind;
};

/* clang-format off */
#define BUFFER_IN(array) { .data = (array), .capacity = sizeof(array) }
/* clang-format on */

/* Starts a record with its fixed part, whose stamp it fills in. */
void buffer_begin(struct record_buffer *buffer, unsigned kind, uint64_t time_ns,
                  const void *fixed, size_t size);

/* Both truncate data that is too large for the buffer. Text gets a NUL. */
void buffer_bytes(struct record_buffer *buffer, const void *data, size_t size);
void buffer_text(struct record_buffer *buffer, const char *text, size_t length);

void buffer_varint(struct record_buffer *buffer, uint64_t number);

/* Accepts NULL for the empty string. */
void buffer_string(struct record_buffer *buffer, const char *text);

/* Finishes the last record without writing anything. */
void buffer_seal(struct record_buffer *buffer);

void buffer_flush(struct record_buffer *buffer);

#endif
