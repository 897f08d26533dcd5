#ifndef PT_TESTS_FUZZ_TARGET_H
#define PT_TESTS_FUZZ_TARGET_H

#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* Returns 0, or -1 to keep the input out of the corpus. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* For a reader that takes a path. The file lasts until the next call. */
static inline char *as_file(const void *data, size_t size)
{
	static char path[32];
	static int fd = -1;

	close(fd);
	fd = memfd_create("input", 0);

	ssize_t written = write(fd, data, size);
	assert(written == (ssize_t)size);
	snprintf(path, sizeof path, "/proc/self/fd/%d", fd);
	return path;
}

#endif
