#ifndef PT_BASE_SORT_H
#define PT_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* An item's index in the caller's array, with the key to order it by. */
struct keyed {
	int64_t key;
	uint32_t index;
};

/* Stable, and linear where the keys are nearly in order, as times often are. */
void sort_by_key(struct keyed *items, size_t count);

#endif
