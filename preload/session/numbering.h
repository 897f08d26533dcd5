#ifndef PT_SESSION_NUMBERING_H
#define PT_SESSION_NUMBERING_H

/* Numbers addresses from 0, in the order in which they are first seen. */

#include "sys/pages.h"

#include <stdbool.h>
#include <stdint.h>

#define NO_NUMBER UINT32_MAX

struct numbered {
	const void *address;
	bool marked; /* for the caller; false at first */
};

/* A zeroed one is empty. Its memory is never released. */
struct numbering {
	struct numbered *items; /* by number; they move when one is added */
	uint32_t count;
	uint32_t capacity;
	uint32_t *slots; /* twice `capacity`; each a number + 1, or 0 */
	struct pages pages;
};

/* Returns NO_NUMBER if there is no memory for a new address. */
uint32_t number_of(struct numbering *numbering, const void *address);

#endif
