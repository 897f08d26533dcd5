#include "markers/base/table.h"

#include "sys/pages.h"

enum {
	FIRST_CAPACITY = 256
};

static bool grow(struct table *table)
{
	struct table old = *table;
	size_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
	struct table_slot *slots =
		(void *)pages_map(capacity * sizeof *slots).data;

	if (!slots)
		return false;
	table->slots = slots;
	table->capacity = capacity;
	for (size_t i = 0; i < old.capacity; i++) {
		if (old.slots[i].value)
			*table_slot(table, old.slots[i].key) = old.slots[i];
	}
	pages_unmap(&(struct pages){ (char *)old.slots,
	                             old.capacity * sizeof *slots });
	return true;
}

bool table_put(struct table *table, uint64_t key, void *value)
{
	if (2 * table->count >= table->capacity && !grow(table))
		return false;

	struct table_slot *slot = table_slot(table, key);
	table->count += !slot->value;
	*slot = (struct table_slot){ key, value };
	return true;
}
