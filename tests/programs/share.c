/*
 * usage: share MB PROCESSES VIEWS
 * So many processes each map the same shared memory so many times, as Java's
 * ZGC does, and hold it for a while.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc != 4)
		return 2;

	size_t size = strtoul(argv[1], NULL, 10) * 1000 * 1000;
	long processes = strtol(argv[2], NULL, 10);
	int fd = memfd_create("share", 0);

	if (fd < 0 || ftruncate(fd, (off_t)size) < 0)
		return 1;
	while (--processes > 0 && fork() > 0)
		continue;
	for (long views = strtol(argv[3], NULL, 10); views > 0; views--) {
		char *view = mmap(NULL, size, PROT_READ | PROT_WRITE,
		                  MAP_SHARED, fd, 0);
		if (view == MAP_FAILED)
			return 1;
		memset(view, 1, size);
	}
	sleep(1);
	while (wait(NULL) > 0)
		continue;
	return 0;
}
