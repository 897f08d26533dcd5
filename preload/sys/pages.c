#include "sys/pages.h"

#include "sys/kernel.h"

#include <sys/mman.h>

#ifdef SYS_mmap2
#define MAP_PAGES SYS_mmap2
#else
#define MAP_PAGES SYS_mmap
#endif

enum {
	LAST_ERROR_NUMBER = 4095
};

struct pages pages_map(size_t size)
{
	long address = SYSCALL(MAP_PAGES, NULL, size, PROT_READ | PROT_WRITE,
	                       MAP_PRIVATE | MAP_ANONYMOUS, -1);

	if (address < 0 && address >= -LAST_ERROR_NUMBER)
		return (struct pages){ 0 };
	return (struct pages){ (char *)address, size };
}

void pages_unmap(struct pages *pages)
{
	if (pages->data)
		SYSCALL(SYS_munmap, pages->data, pages->size);
	*pages = (struct pages){ 0 };
}

void *permanent_alloc(size_t size)
{
	/* Small enough to share the one page that our other data dirties. */
	static void *reserve[1536 / sizeof(void *)];
	static size_t used;

	size_t words = (size + sizeof *reserve - 1) / sizeof *reserve;
	if ((used + words) * sizeof *reserve > sizeof reserve)
		return pages_map(size).data;
	used += words;
	return &reserve[used - words];
}
