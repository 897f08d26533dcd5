#include "base/map.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
	FIRST_CAPACITY = 16
};

/* `stored` is the index plus 2: 0 marks a free slot, and NONE wraps to 1. */
struct __attribute__((packed)) map_slot {
	uint64_t key;
	uint32_t stored;
};

static uint32_t index_in(const struct map_slot *slot)
{
	return slot->stored ? slot->stored - 2 : NONE;
}

static struct map_slot *probe(const struct map *map, uint64_t key)
{
	size_t mask = map->capacity - 1;
	size_t at = hash_combine(0, key) & mask;

	while (map->slots[at].stored && map->slots[at].key != key)
		at = (at + 1) & mask;
	return &map->slots[at];
}

static void grow(struct map *map)
{
	struct map old = *map;

	map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
	map->slots = ALLOCATE(struct map_slot, map->capacity);
	for (size_t i = 0; i < old.capacity; i++) {
		if (old.slots[i].stored)
			*probe(map, old.slots[i].key) = old.slots[i];
	}
	free(old.slots);
}

/* The caller fills the slot. */
static struct map_slot *slot_for(struct map *map, uint64_t key)
{
	if (4 * map->count >= 3 * map->capacity)
		grow(map);

	struct map_slot *slot = probe(map, key);
	map->count += !slot->stored;
	return slot;
}

uint32_t map_get(const struct map *map, uint64_t key)
{
	return map->count ? index_in(probe(map, key)) : NONE;
}

void map_put(struct map *map, uint64_t key, uint32_t index)
{
	*slot_for(map, key) = (struct map_slot){ key, index + 2 };
}

uint32_t map_get_or_put(struct map *map, uint64_t key, uint32_t fresh)
{
	struct map_slot *slot = slot_for(map, key);

	if (index_in(slot) == NONE)
		*slot = (struct map_slot){ key, fresh + 2 };
	return index_in(slot);
}

void map_release(struct map *map)
{
	free(map->slots);
	*map = (struct map){ 0 };
}
