#include "session/numbering.h"

#include "format/record.h"

enum {
	FIRST_CAPACITY = 128,
	MAX_CAPACITY = 1 << 25,
};

static uint32_t *slot_for(const struct numbering *numbering,
                          const void *address)
{
	for (uint64_t at = pt_mix(0, (uintptr_t)address);; at++) {
		uint32_t *slot =
			&numbering->slots[at & (2 * numbering->capacity - 1)];

		if (!*slot || numbering->items[*slot - 1].address == address)
			return slot;
	}
}

static bool grow(struct numbering *numbering)
{
	struct numbering larger = {
		.count = numbering->count,
		.capacity = 4 * numbering->capacity ?: FIRST_CAPACITY,
	};

	if (larger.capacity > MAX_CAPACITY)
		return false;
	larger.pages = pages_map(larger.capacity * (sizeof *larger.items +
	                                            2 * sizeof *larger.slots));
	if (!larger.pages.data)
		return false;

	larger.items = (void *)larger.pages.data;
	larger.slots = (void *)(larger.items + larger.capacity);
	for (uint32_t i = 0; i < larger.count; i++) {
		larger.items[i] = numbering->items[i];
		*slot_for(&larger, larger.items[i].address) = i + 1;
	}
	pages_unmap(&numbering->pages);
	*numbering = larger;
	return true;
}

uint32_t number_of(struct numbering *numbering, const void *address)
{
	if (numbering->count == numbering->capacity && !grow(numbering))
		return NO_NUMBER;

	uint32_t *slot = slot_for(numbering, address);
	if (!*slot) {
		numbering->items[numbering->count].address = address;
		*slot = ++numbering->count;
	}
	return *slot - 1;
}
