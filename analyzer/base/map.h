#ifndef PT_BASE_MAP_H
#define PT_BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

/* An index that refers to nothing. */
#define NONE UINT32_MAX

/*
 * Maps 64-bit keys to indices into an array that the caller keeps. A key can be
 * a number, an interned string's address or a hash. A zeroed map is empty.
 */
struct map {
	struct map_slot *slots;
	size_t count;
	size_t capacity;
};

/* Returns NONE for a key that is absent. */
uint32_t map_get(const struct map *map, uint64_t key);

/* Adds or replaces. NONE makes the key absent, and NONE - 1 cannot be stored.
 */
void map_put(struct map *map, uint64_t key, uint32_t index);

/* Returns the key's index. If the key is absent, stores and returns `fresh`. */
uint32_t map_get_or_put(struct map *map, uint64_t key, uint32_t fresh);

void map_release(struct map *map);

#endif
