#ifndef PT_BASE_TEXT_CACHE_H
#define PT_BASE_TEXT_CACHE_H

#include "base/map.h"
#include "base/vector.h"

/* Remembers the result of slow work on an interned string. Starts zeroed. */
struct text_cache {
	struct map ids;
	VECTOR(const char *) results;
};

/* Returns where the key's result is kept: NULL there means a new key. */
static inline const char **text_cache_at(struct text_cache *cache, uint64_t key)
{
	uint32_t fresh = (uint32_t)cache->results.count;
	uint32_t id = map_get_or_put(&cache->ids, key, fresh);

	if (id == fresh)
		VECTOR_PUSH(&cache->results, NULL);
	return &cache->results.items[id];
}

static inline void text_cache_release(struct text_cache *cache)
{
	map_release(&cache->ids);
	VECTOR_RELEASE(&cache->results);
}

#endif
