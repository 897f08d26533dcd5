#include "markers/presets/memory_file.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
	MAX_FILE_SIZE = 1 << 30
};

bool memory_file_has_room(void)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
	       limit.rlim_cur >= MAX_FILE_SIZE;
}

bool memory_file_open(struct memory_file *file)
{
	file->descriptor = memfd_create("phasetrace", MFD_CLOEXEC);
	if (file->descriptor < 0)
		return false;
	snprintf(file->path, sizeof file->path, "/proc/self/fd/%d",
	         file->descriptor);
	if (access(file->path, W_OK) == 0)
		return true;
	close(file->descriptor);
	return false;
}
