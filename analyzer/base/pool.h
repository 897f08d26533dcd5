#ifndef PT_BASE_POOL_H
#define PT_BASE_POOL_H

#include "base/arena.h"
#include "base/macros.h"

/*
 * Interned strings: within one pool, equal text has one address, which lasts
 * until the pool is released. A zeroed pool is empty.
 */
struct pool {
	struct arena text;
	struct pool_slot *slots;
	size_t count;
	size_t capacity;
};

/* Returns NULL for NULL. */
const char *pool_intern(struct pool *pool, const char *text);

/* Interns at most `length` bytes, stopping at a NUL. */
const char *pool_intern_bytes(struct pool *pool, const char *text,
                              size_t length);

PRINTF_LIKE(2)
const char *pool_format(struct pool *pool, const char *format, ...);

void pool_release(struct pool *pool);

#endif
