#include "launch/library.h"

#include "base/hash.h"
#include "launch/trace_file/private_dir.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

static bool join(char path[PATH_MAX], const char *dir, const char *name)
{
	if (snprintf(path, PATH_MAX, "%s/%s", dir, name) < PATH_MAX)
		return true;
	errno = ENAMETOOLONG;
	return false;
}

static void cut_last_name(char *path)
{
	char *slash = strrchr(path, '/');

	if (slash)
		*slash = '\0';
}

static bool holds_library(const char *dir)
{
	char path[PATH_MAX];

	return join(path, dir, PT_LIBRARY_FILE) && access(path, R_OK) == 0;
}

static bool find_command(char path[PATH_MAX])
{
	ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);

	if (length > 0) {
		path[length] = '\0';
		return true;
	}
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the entry is a pointer */
	return realpath((const char *)getauxval(AT_EXECFN), path) != NULL;
}

static int find_dir(char dir[PATH_MAX], struct error *err)
{
	char own[PATH_MAX], prefix[PATH_MAX];

	if (!find_command(own))
		return fail_errno(err, "cannot find the path of this command");
	cut_last_name(own);
	snprintf(dir, PATH_MAX, "%s", own);
	if (holds_library(dir))
		return 0;

	snprintf(prefix, sizeof prefix, "%s", own);
	cut_last_name(prefix);
	if (join(dir, prefix, "lib") && holds_library(dir))
		return 0;
	return fail(err, "cannot find " PT_LIBRARY_FILE " in %s or %s", own,
	            dir);
}

static bool links_to(const char *link, const char *dir)
{
	char target[PATH_MAX];
	ssize_t length = readlink(link, target, sizeof target);

	return length == (ssize_t)strlen(dir) &&
	       memcmp(target, dir, length) == 0;
}

/*
 * Replaces `dir` by a link to it that LD_PRELOAD can name. The link stays,
 * since a daemon that the build starts goes on using it.
 */
static int alias_dir(char dir[PATH_MAX], struct error *err)
{
	char parent[PATH_MAX], link[PATH_MAX], name[32];

	if (private_dir(parent, NULL, err) < 0)
		return fail_within(err, "LD_PRELOAD cannot name %s", dir);
	snprintf(name, sizeof name, "lib-%016" PRIx64, hash_string(0, dir));
	if (!join(link, parent, name) ||
	    (symlink(dir, link) < 0 && !links_to(link, dir)))
		return fail_errno(err, "cannot link %s to %s", link, dir);
	snprintf(dir, PATH_MAX, "%s", link);
	return 0;
}

int library_load(struct library *library, struct error *err)
{
	char dir[PATH_MAX] = "";

	if (find_dir(dir, err) < 0 ||
	    (!path_suits_loader(dir) && alias_dir(dir, err) < 0))
		return -1;
	if (!join(library->path, dir, PT_LIBRARY_FILE))
		return fail_errno(err, "%s", dir);

	void *handle = dlopen(library->path, RTLD_NOW | RTLD_LOCAL);
	library->launch = handle ? dlsym(handle, PT_LAUNCH_SYMBOL) : NULL;
	library->read_cgroup =
		library->launch ? dlsym(handle, PT_CGROUP_SYMBOL) : NULL;
	return library->read_cgroup ? 0 : fail(err, "%s", dlerror());
}
