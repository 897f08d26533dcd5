#include "launch/trace_file/private_dir.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* Searchable by all: a build may load the library as another user. */
enum {
	DIR_MODE = 0711
};

static const uint32_t remote_file_systems[] = {
	0x00006969, /* NFS */
	0xff534d42, /* CIFS */
	0xfe534d42, /* SMB2 */
	0x01021997, /* 9P */
	0x00c36400, /* Ceph */
	0x5346414f, /* AFS */
	0x6b414653, /* kAFS */
	0x0bd00bd0, /* Lustre */
	0x47504653, /* GPFS */
	0x786f4256, /* VirtualBox shared directories */
	0x65735546, /* FUSE: sshfs, virtiofs and others */
};

bool dir_is_remote(const char *path)
{
	struct statfs system;

	if (statfs(path, &system) < 0)
		return false;
	for (size_t i = 0; i < COUNT_OF(remote_file_systems); i++) {
		if ((uint32_t)system.f_type == remote_file_systems[i])
			return true;
	}
	return false;
}

/* The loader splits at spaces and colons, and expands $LIB and the like. */
bool path_suits_loader(const char *path)
{
	return path[0] == '/' && !strpbrk(path, " \t\n:$");
}

static bool try_dir(char path[PATH_MAX], const char *parent)
{
	struct stat found;

	if (!parent || !path_suits_loader(parent) ||
	    strlen(parent) > PATH_MAX / 2 || dir_is_remote(parent))
		return false;
	snprintf(path, PATH_MAX, "%s/phasetrace-%u", parent, geteuid());
	if (mkdir(path, DIR_MODE) == 0)
		return chmod(path, DIR_MODE) == 0;
	return errno == EEXIST && lstat(path, &found) == 0 &&
	       S_ISDIR(found.st_mode) && found.st_uid == geteuid() &&
	       !(found.st_mode & (S_IWGRP | S_IWOTH)) &&
	       access(path, W_OK) == 0;
}

int private_dir(char path[PATH_MAX], const char *preferred, struct error *err)
{
	const char *parents[] = {
		preferred,  "/tmp",           "/var/tmp",
		"/dev/shm", getenv("TMPDIR"), getenv("XDG_RUNTIME_DIR"),
	};

	for (size_t i = 0; i < COUNT_OF(parents); i++) {
		if (try_dir(path, parents[i]))
			return 0;
	}
	return fail(err, "cannot make a private directory in /tmp or $TMPDIR");
}
