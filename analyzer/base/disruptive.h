#ifndef PT_BASE_DISRUPTIVE_H
#define PT_BASE_DISRUPTIVE_H

#include <stdbool.h>
#include <stdint.h>

/* Controls, line separators, and marks that change the direction of writing. */
static inline bool is_disruptive(uint32_t code)
{
	return code < ' ' || (code >= 0x7f && code <= 0x9f) || code == 0x61c ||
	       code == 0x200e || code == 0x200f ||
	       (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069);
}

#endif
