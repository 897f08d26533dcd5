#ifndef PT_MARKERS_BASE_RECORD_BUFFER_H
#define PT_MARKERS_BASE_RECORD_BUFFER_H

/* Records gathered in the caller's memory, to be appended in few writes. */

#include <stddef.h>
#include <stdint.h>

struct outbox {
	char *data;
	size_t capacity;
	size_t size;   /* with the record that is being built */
	size_t sealed; /* without it */
	unsigned kind;
};

#define OUTBOX_IN(array)                                                       \
	{                                                                      \
		.data = (array), .capacity = sizeof(array)                     \
	}

/* Starts a record with its fixed part, whose stamp it fills in. */
void outbox_begin(struct outbox *outbox, unsigned kind, uint64_t time_ns,
                  const void *fixed, size_t size);

/* Both cut what does not fit in an outbox of its own. Text gains a NUL. */
void outbox_bytes(struct outbox *outbox, const void *data, size_t size);
void outbox_text(struct outbox *outbox, const char *text, size_t length);

/* Accepts NULL for the empty string. */
void outbox_string(struct outbox *outbox, const char *text);

/* Ends the last record, and leaves all in the outbox. */
void outbox_seal(struct outbox *outbox);

void outbox_flush(struct outbox *outbox);

#endif
