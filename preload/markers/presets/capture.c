#include "markers/presets/capture.h"

#include "markers/base/output.h"
#include "markers/presets/memory_file.h"
#include "markers/presets/preset.h"
#include "sys/readable.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
	MAX_PROFILES = 16, /* macros make scalac run again */
	MAX_PROFILE_SIZE = 16 << 20,
};

static struct part *capturing;

/* The mappings keep the memfds alive after their descriptors are closed. */
static const char *profiles[MAX_PROFILES];
static atomic_size_t profile_count;

/* What this thread is opening in place of CAPTURE_PATH. */
static _Thread_local struct memory_file substitute;

static bool keep_profile(int file)
{
	void *profile =
		mmap(NULL, MAX_PROFILE_SIZE, PROT_READ, MAP_SHARED, file, 0);

	if (profile == MAP_FAILED)
		return false;
	size_t index = profile_count++;
	if (index < MAX_PROFILES)
		profiles[index] = profile;
	else
		munmap(profile, MAX_PROFILE_SIZE);
	return index < MAX_PROFILES;
}

void capture_enter(struct call *call)
{
	const char *path = call_pointer(call, 0);

	if (!path || strcmp(path, CAPTURE_PATH) != 0)
		return;
	call->scratch = memory_file_open(&substitute);
	if (call->scratch && keep_profile(substitute.descriptor))
		call->arguments[0] = (uintptr_t)substitute.path;
	else
		part_lose(capturing,
		          "memory, a descriptor or /proc was lacking");
}

void capture_leave(struct call *call)
{
	if (call->scratch)
		close(substitute.descriptor);
}

bool capture_start(struct part *part)
{
	capturing = part;
	if (!memory_file_has_room())
		part_fail(part,
		          "its profile might exceed the limit on file size");
	return parts_start("libc[.-]*", part, 1);
}

/* Pages past the end of a file cannot be read; the last is padded with NULs. */
static size_t profile_size(const char *profile)
{
	size_t size = 0;

	while (size < MAX_PROFILE_SIZE && readable(profile + size, 1))
		size += MIN_PAGE_SIZE;
	return strnlen(profile, size);
}

void capture_finish(void)
{
	for (size_t i = 0; i < MAX_PROFILES && profiles[i]; i++) {
		size_t size = profile_size(profiles[i]);

		if (size > 0)
			attach(profiles[i], size);
	}
}
