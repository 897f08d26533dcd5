#include "base/map.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdbool.h>
#include <stdlib.h>

enum {
	FIRST_CAPACITY = 16
};

struct map_slot {
	uint64_t key;
	uint32_t index;
	bool used;
};

static struct map_slot *probe(const struct map *map, uint64_t key)
{
	size_t mask = map->capacity - 1;
	size_t at = hash_combine(0, key) & mask;

	while (map->slots[at].used && map->slots[at].key != key)
		at = (at + 1) & mask;
	return &map->slots[at];
}

static void grow(struct map *map)
{
	struct map old = *map;

	map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
	map->slots = ALLOCATE(struct map_slot, map->capacity);
	for (size_t i = 0; i < old.capacity; i++) {
		if (old.slots[i].used)
			*probe(map, old.slots[i].key) = old.slots[i];
	}
	free(old.slots);
}

static struct map_slot *claim(struct map *map, uint64_t key)
{
	if (4 * map->count >= 3 * map->capacity)
		grow(map);

	struct map_slot *slot = probe(map, key);
	if (!slot->used) {
		*slot = (struct map_slot){ key, NONE, true };
		map->count++;
	}
	return slot;
}

uint32_t map_get(const struct map *map, uint64_t key)
{
	if (map->count == 0)
		return NONE;

	const struct map_slot *slot = probe(map, key);
	return slot->used ? slot->index : NONE;
}

void map_put(struct map *map, uint64_t key, uint32_t index)
{
	claim(map, key)->index = index;
}

uint32_t map_get_or_put(struct map *map, uint64_t key, uint32_t fresh)
{
	struct map_slot *slot = claim(map, key);
	if (slot->index == NONE)
		slot->index = fresh;
	return slot->index;
}

void map_release(struct map *map)
{
	free(map->slots);
	*map = (struct map){ 0 };
}
