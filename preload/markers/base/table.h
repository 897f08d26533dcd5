#ifndef PT_MARKERS_BASE_TABLE_H
#define PT_MARKERS_BASE_TABLE_H

/* Maps 64-bit keys to pointers, without malloc. A zeroed table is empty. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct table_slot {
	uint64_t key;
	void *value;
};

struct table {
	struct table_slot *slots;
	size_t count;
	size_t capacity; /* a power of two */
};

/* The key's slot, or the empty one where it belongs. */
static inline struct table_slot *table_slot(const struct table *table,
                                            uint64_t key)
{
	size_t at = (key * 0x9e3779b97f4a7c15) >> 32;

	for (;; at++) {
		struct table_slot *slot =
			&table->slots[at & (table->capacity - 1)];
		if (slot->key == key || !slot->value)
			return slot;
	}
}

static inline void *table_get(const struct table *table, uint64_t key)
{
	return table->capacity ? table_slot(table, key)->value : NULL;
}

/* Adds or replaces. Returns false if there is no memory. */
bool table_put(struct table *table, uint64_t key, void *value);

#endif
