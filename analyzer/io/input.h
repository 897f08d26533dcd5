#ifndef PT_IO_INPUT_H
#define PT_IO_INPUT_H

/*
 * A stream of bytes that is decompressed if it is gzip or zstd. Reading fails
 * once it has expanded far more than real files do.
 */

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct input;

/* Borrowed, and not terminated. */
struct bytes {
	const char *data;
	size_t size;
};

static inline bool bytes_start(struct bytes bytes, const char *prefix)
{
	size_t length = strlen(prefix);
	return bytes.size >= length && memcmp(bytes.data, prefix, length) == 0;
}

static inline bool bytes_equal(struct bytes bytes, const char *text)
{
	return bytes.size == strlen(text) && bytes_start(bytes, text);
}

static inline struct bytes bytes_after(struct bytes bytes, size_t count)
{
	return (struct bytes){ bytes.data + count, bytes.size - count };
}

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

/* How many bytes, after decoding, have been consumed. */
uint64_t input_offset(const struct input *in);

/* True once a compressed or encoded stream has ended too early. */
bool input_cut_short(const struct input *in);

/*
 * From here on gives UTF-8 for UTF-16, and no byte order mark. Returns 0, or -1
 * with `err` filled.
 */
int input_expect_text(struct input *in, struct error *err);

/* Accepts NULL. */
void input_close(struct input *in);

#endif
