#ifndef PT_RECORD_BATCH_H
#define PT_RECORD_BATCH_H

/*
 * Records that are built for one write. A batch starts on its owner's stack and
 * moves to mapped pages when it outgrows that.
 */

#include "format/record.h"
#include "sys/pages.h"

#include <stdbool.h>

struct batch {
	char *data;
	size_t size;
	size_t capacity;
	size_t record; /* where the open record's header is */
	struct pages pages;
	char stack[1024];
};

void batch_start(struct batch *batch);

/* Opens a record with its fixed part. After false, add nothing to it. */
bool batch_open(struct batch *batch, const void *fixed, size_t size);

/*
 * Where up to `size` more bytes of the open record may go, or NULL if they do
 * not fit a record or the memory. Add what was written to batch->size.
 */
char *batch_room(struct batch *batch, size_t size);

/* Adds the text and its NUL, or returns false. */
bool batch_add_text(struct batch *batch, const char *text);

/* The open record's fixed part, valid until something is added. */
void *batch_fixed_part(const struct batch *batch);

void batch_seal(struct batch *batch, enum pt_kind kind);

/* Drops the open record. */
void batch_abandon(struct batch *batch);

void batch_release(struct batch *batch);

#endif
