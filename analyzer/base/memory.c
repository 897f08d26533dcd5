#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void (*exhaustion_handler)(void);

void memory_on_exhaustion(void (*handler)(void))
{
	exhaustion_handler = handler;
}

static void *checked(void *block)
{
	if (block)
		return block;
	if (exhaustion_handler)
		exhaustion_handler();
	abort();
}

void *allocate(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size ? size : 1));
}

void *reallocate(void *block, size_t count, size_t size)
{
	return checked(reallocarray(block, count ? count : 1, size ? size : 1));
}

char *duplicate(const char *text)
{
	return checked(strdup(text));
}
