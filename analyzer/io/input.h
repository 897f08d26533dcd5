#ifndef PT_IO_INPUT_H
#define PT_IO_INPUT_H

/* A stream of bytes that is decompressed if it is gzip or zstd. */

#include "base/error.h"

#include <stddef.h>

struct input;

/* Borrowed, and not terminated. */
struct bytes {
	const char *data;
	size_t size;
};

/* "-" is standard input. Returns NULL and fills `err` on failure. */
struct input *input_open(const char *path, struct error *err);

/* Borrows `data` until the input is closed. */
struct input *input_open_memory(const char *name, struct bytes data);

/* What to call it in a message. */
const char *input_name(const struct input *in);

/*
 * Shows what comes next without consuming it: at least `wanted` bytes, unless
 * the input ends first, and often more. They are valid until the next peek.
 * Memory grows with the bytes that exist, not with `wanted`. Returns 0, or -1
 * with `err` filled.
 */
int input_peek(struct input *in, size_t wanted, struct bytes *next,
               struct error *err);

/* Consumes `size` of the bytes that the last peek showed. */
void input_skip(struct input *in, size_t size);

/* Accepts NULL. */
void input_close(struct input *in);

#endif
