#include "launch/trace_file/cargo_package.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool dir_has(const char *dir, const char *end, const char *name,
                    struct stat *file)
{
	char path[PATH_MAX];

	return snprintf(path, sizeof path, "%.*s/%s", (int)(end - dir), dir,
	                name) < (int)sizeof path &&
	       stat(path, file) == 0;
}

bool hide_from_cargo(const char *path, int fd)
{
	struct stat script, manifest;

	for (const char *end = strchr(path, '/'); end;
	     end = strchr(end + 1, '/')) {
		if (!dir_has(path, end, "build.rs", &script) ||
		    !dir_has(path, end, "Cargo.toml", &manifest))
			continue;

		struct timespec times[2] = { { .tv_nsec = UTIME_OMIT },
			                     { script.st_mtime - 1, 0 } };
		return futimens(fd, times) == 0;
	}
	return false;
}
