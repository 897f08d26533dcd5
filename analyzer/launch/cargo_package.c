#include "launch/cargo_package.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool folder_has(const char *folder, const char *end, const char *name,
                       struct stat *file)
{
	char path[PATH_MAX];

	return snprintf(path, sizeof path, "%.*s/%s", (int)(end - folder),
	                folder, name) < (int)sizeof path &&
	       stat(path, file) == 0;
}

bool hide_from_cargo(const char *path, int fd)
{
	struct stat script, manifest;

	for (const char *end = strchr(path, '/'); end;
	     end = strchr(end + 1, '/')) {
		if (!folder_has(path, end, "build.rs", &script) ||
		    !folder_has(path, end, "Cargo.toml", &manifest))
			continue;

		struct timespec times[2] = { { .tv_nsec = UTIME_OMIT },
			                     { script.st_mtime - 1, 0 } };
		return futimens(fd, times) == 0;
	}
	return false;
}
