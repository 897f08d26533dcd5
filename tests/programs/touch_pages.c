/* touch_pages [NAME PAGES MICROSECONDS]...: phases that fault, then sleep. */

#include "phasetrace.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void touch(size_t pages)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	size_t size = (pages + 1) * page;
	volatile char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
	                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		exit(1);
	madvise((void *)memory, size, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < pages; i++)
		memory[i * page] = 1;
}

int main(int argc, char **argv)
{
	for (int i = 1; i + 2 < argc; i += 3) {
		phasetrace_begin(argv[i]);
		touch(strtoul(argv[i + 1], NULL, 10));
		usleep((useconds_t)strtoul(argv[i + 2], NULL, 10));
		phasetrace_end();
	}
	return 0;
}
