#ifndef PT_FORMAT_VARINT_H
#define PT_FORMAT_VARINT_H

/* Unsigned LEB128: seven bits in each byte, the lowest first. */

#include <stddef.h>
#include <stdint.h>

enum {
	PT_MAX_VARINT_SIZE = 10
};

/* Returns how many bytes it wrote. */
static inline size_t pt_varint_put(unsigned char *bytes, uint64_t number)
{
	size_t size = 0;

	for (; number >= 0x80; number >>= 7)
		bytes[size++] = (unsigned char)(number | 0x80);
	bytes[size++] = (unsigned char)number;
	return size;
}

/* Returns how many of the `size` bytes it read, or 0 if they hold no number. */
static inline size_t pt_varint_get(const unsigned char *bytes, size_t size,
                                   uint64_t *number)
{
	*number = 0;
	for (size_t i = 0; i < size && i < PT_MAX_VARINT_SIZE; i++) {
		*number |= (uint64_t)(bytes[i] & 0x7f) << 7 * i;
		if (bytes[i] < 0x80)
			return i + 1;
	}
	return 0;
}

#endif
