#ifndef PT_BASE_HASH_H
#define PT_BASE_HASH_H

/* Fast 64-bit hashes, for tables and for keys made of several parts. */

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t hash_combine(uint64_t hash, uint64_t value)
{
	hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9 + value + 1;
	hash = (hash ^ hash >> 32) * 0x94d049bb133111eb;
	return hash ^ hash >> 31;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *data, size_t size)
{
	const unsigned char *next = data;
	uint64_t word;

	for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
		memcpy(&word, next, sizeof word);
		hash = hash_combine(hash, word);
	}
	for (word = size; size > 0; size--)
		word = word << 8 | *next++;
	return hash_combine(hash, word);
}

/* Accepts NULL, which differs from the empty string. */
static inline uint64_t hash_string(uint64_t hash, const char *text)
{
	return text ? hash_bytes(hash, text, strlen(text))
	            : hash_combine(hash, UINT64_MAX);
}

#endif
