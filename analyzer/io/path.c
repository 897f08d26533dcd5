#include "io/path.h"

#include <errno.h>
#include <linux/magic.h>
#include <stdio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/text.h"

enum {
	MAX_LINKS = 40
};

char *path_dir(char dir[PATH_MAX], const char *path)
{
	int length = (int)(path_name(path) - path);

	snprintf(dir, PATH_MAX, "%.*s", length ? length : 2,
	         length ? path : "./");
	return dir;
}

int path_follow_links(char path[PATH_MAX], bool (*stop)(const char *link))
{
	char dir[PATH_MAX], target[PATH_MAX];
	struct statfs system;

	for (int links = 0; links <= MAX_LINKS; links++) {
		int length = (int)readlink(path, target, sizeof target);
		if (length <= 0 || (stop && stop(path)))
			return 0;
		if (statfs(path_dir(dir, path), &system) == 0 &&
		    system.f_type == PROC_SUPER_MAGIC)
			return 1;
		if (snprintf(path, PATH_MAX, "%s%.*s",
		             *target == '/' ? "" : dir, length,
		             target) >= PATH_MAX) {
			errno = ENAMETOOLONG;
			return -1;
		}
	}
	errno = ELOOP;
	return -1;
}
