#include "base/pool.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
	FIRST_CAPACITY = 64
};

struct pool_slot {
	const char *text;
	uint32_t hash;
	uint32_t length;
};

static struct pool_slot *probe(const struct pool *pool, struct pool_slot wanted)
{
	size_t mask = pool->capacity - 1;

	for (size_t at = wanted.hash & mask;; at = (at + 1) & mask) {
		struct pool_slot *slot = &pool->slots[at];
		if (!slot->text ||
		    (slot->hash == wanted.hash &&
		     slot->length == wanted.length &&
		     memcmp(slot->text, wanted.text, wanted.length) == 0))
			return slot;
	}
}

static void grow(struct pool *pool)
{
	struct pool old = *pool;

	pool->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
	pool->slots = ALLOCATE(struct pool_slot, pool->capacity);
	for (size_t i = 0; i < old.capacity; i++) {
		if (old.slots[i].text)
			*probe(pool, old.slots[i]) = old.slots[i];
	}
	free(old.slots);
}

static const char *intern(struct pool *pool, const char *text, size_t length)
{
	if (4 * pool->count >= 3 * pool->capacity)
		grow(pool);

	struct pool_slot wanted = { text, (uint32_t)hash_bytes(0, text, length),
		                    (uint32_t)length };
	struct pool_slot *slot = probe(pool, wanted);
	if (!slot->text) {
		*slot = wanted;
		slot->text = arena_string(&pool->text, text, length);
		pool->count++;
	}
	return slot->text;
}

const char *pool_intern(struct pool *pool, const char *text)
{
	return text ? intern(pool, text, strlen(text)) : NULL;
}

const char *pool_intern_bytes(struct pool *pool, const char *text,
                              size_t length)
{
	return length ? intern(pool, text, strnlen(text, length))
	              : intern(pool, "", 0);
}

const char *pool_format(struct pool *pool, const char *format, ...)
{
	struct buffer text = { 0 };
	va_list args;

	va_start(args, format);
	buffer_vformat(&text, format, args);
	va_end(args);

	const char *interned = pool_intern(pool, buffer_text(&text));
	buffer_release(&text);
	return interned;
}

void pool_release(struct pool *pool)
{
	arena_release(&pool->text);
	free(pool->slots);
	*pool = (struct pool){ 0 };
}
