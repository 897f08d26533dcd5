#include "base/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Smaller blocks would waste too much of their last huge page. */
enum {
	LARGE_BLOCK_SIZE = 4 << 20
};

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

/* Without huge pages, page faults take a third of the time on a large trace. */
static void *in_huge_pages(void *block, size_t size)
{
	if (size >= LARGE_BLOCK_SIZE) {
		size_t offset = (uintptr_t)block % (size_t)getpagesize();
		madvise((char *)block - offset,
		        offset + malloc_usable_size(block), MADV_HUGEPAGE);
	}
	return block;
}

void *allocate(size_t count, size_t size)
{
	void *block = checked(calloc(count ? count : 1, size ? size : 1));

	return in_huge_pages(block, count * size);
}

void *reallocate(void *block, size_t count, size_t size)
{
	block = checked(
		reallocarray(block, count ? count : 1, size ? size : 1));
	return in_huge_pages(block, count * size);
}

char *duplicate(const char *text)
{
	return checked(strdup(text));
}
