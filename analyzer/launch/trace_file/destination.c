#include "launch/trace_file/destination.h"

#include "base/clock.h"
#include "base/text.h"
#include "format/record.h"
#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	MAX_RENUMBERINGS = 10000,
	LONGEST_SUFFIX = 48,
};

bool path_is_file(const char *path, int fd)
{
	struct stat named, held;

	return lstat(path, &named) == 0 && fstat(fd, &held) == 0 &&
	       named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

/* Fails with EEXIST if locked. Succeeds on a file system that has no locks. */
static int open_locked(const char *path, int flags)
{
	int fd = open(path, flags | O_NOFOLLOW | O_CLOEXEC, 0600);

	if (fd < 0)
		return -1;
	if ((flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) &&
	    path_is_file(path, fd))
		return fd;
	close(fd);
	errno = EEXIST;
	return -1;
}

int create_locked(const char *path)
{
	int fd = open_locked(path, O_RDWR | O_APPEND | O_CREAT | O_EXCL);

	if (fd >= 0)
		fchmod(fd, 0600); /* whatever the umask */
	return fd;
}

/* Resolves the directory of `name`, and leaves its last part as it is. */
static bool make_absolute(char path[PATH_MAX], const char *name)
{
	char dir[PATH_MAX], real[PATH_MAX];

	path_dir(dir, name);
	if (!realpath(dir, real))
		return false;
	errno = ENAMETOOLONG;
	return snprintf(path, PATH_MAX, "%s/%s", real[1] ? real : "",
	                path_name(name)) < PATH_MAX - LONGEST_SUFFIX;
}

/* True if another user left the file in a shared directory such as /tmp. */
static bool is_untrusted(const char *path)
{
	char dir[PATH_MAX];
	struct stat file, shared;

	return lstat(path, &file) == 0 && file.st_uid != geteuid() &&
	       stat(path_dir(dir, path), &shared) == 0 &&
	       (shared.st_mode & S_IWOTH) && file.st_uid != shared.st_uid;
}

/* Sets `path`. A link at the default name is replaced, never followed. */
static bool find_path(struct destination *destination)
{
	char name[PATH_MAX];

	return make_absolute(name, destination->name) &&
	       (destination->is_default ||
	        path_follow_links(name, is_untrusted) >= 0) &&
	       make_absolute(destination->path, name);
}

static bool is_stream(const struct destination *destination,
                      const struct stat *file)
{
	return text_starts(destination->path, "/proc/") ||
	       (!destination->is_default &&
	        (S_ISCHR(file->st_mode) || S_ISFIFO(file->st_mode)) &&
	        !is_untrusted(destination->path));
}

static bool can_write(struct destination *destination)
{
	char dir[PATH_MAX];
	struct stat file;

	path_dir(dir, destination->path);
	if (lstat(destination->path, &file) < 0)
		return errno == ENOENT && access(dir, W_OK | X_OK) == 0;
	destination->is_stream = is_stream(destination, &file);
	if (destination->is_stream) {
		destination->fd =
			open(destination->path,
		             O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
		return destination->fd >= 0;
	}
	if (S_ISREG(file.st_mode))
		return access(destination->path, W_OK) == 0;
	if (S_ISLNK(file.st_mode) || S_ISFIFO(file.st_mode))
		return access(dir, W_OK | X_OK) == 0;
	errno = S_ISDIR(file.st_mode) ? EISDIR : ENOTSUP;
	return false;
}

static int refuse(const struct destination *destination, struct error *err)
{
	if (errno == EEXIST)
		return fail(err,
		            "cannot write %s: another run is recording there",
		            destination->name);
	return fail_errno(err, "cannot write %s", destination->name);
}

int destination_check(struct destination *destination, const char *name,
                      bool is_default, struct error *err)
{
	*destination = (struct destination){
		.name = name,
		.is_default = is_default,
		.fd = -1,
	};
	if (!*name)
		return fail(err, "the name of the output is empty");
	if (!find_path(destination) || !can_write(destination))
		return refuse(destination, err);
	return 0;
}

static bool move_to_backup(struct destination *destination)
{
	char *backup = destination->backup;

	path_dir(backup, destination->path);
	snprintf(backup + strlen(backup), LONGEST_SUFFIX,
	         ".phasetrace-%d-%" PRIx64, getpid(), clock_now());
	if (rename(destination->path, backup) == 0)
		return true;
	*backup = '\0';
	return false;
}

/* A full disk must not stop the build: the caller records elsewhere. */
static bool create(struct destination *destination)
{
	destination->fd = create_locked(destination->path);
	destination->fresh = destination->fd >= 0;
	return destination->fresh || errno == ENOSPC || errno == EDQUOT;
}

/* A mounted file, or one in a read-only directory, is rewritten in place. */
static bool replace(struct destination *destination, const struct stat *file)
{
	bool regular = S_ISREG(file->st_mode);
	int earlier =
		regular ? open_locked(destination->path, O_WRONLY | O_NONBLOCK)
			: -1;

	if (regular && earlier < 0) {
		errno = errno == ENOENT ? EEXIST : errno;
		return false;
	}
	bool moved = move_to_backup(destination);
	if (!moved && regular && file->st_uid == geteuid() &&
	    file->st_nlink == 1) {
		destination->fd = earlier;
		return true;
	}

	bool replaced = moved && create(destination);
	int cause = errno;
	if (!replaced && cause == EEXIST)
		destination_commit(destination);
	else if (!replaced)
		destination_roll_back(destination);
	if (regular)
		close(earlier);
	errno = cause;
	return replaced;
}

static bool open_path(struct destination *destination)
{
	struct stat file;

	if (destination->fd >= 0)
		return true;
	return lstat(destination->path, &file) < 0
	               ? create(destination)
	               : replace(destination, &file);
}

int destination_open(struct destination *destination, struct error *err)
{
	char *suffix = destination->path + strlen(destination->path);

	for (int number = 1; !open_path(destination); number++) {
		if (errno != EEXIST || !destination->is_default ||
		    number > MAX_RENUMBERINGS)
			return refuse(destination, err);
		snprintf(suffix, LONGEST_SUFFIX, ".%d", number);
		destination->renumbered = true;
	}
	return 0;
}

/* Renaming over a file makes ext4 flush to the disk, which takes a while. */
static void keep_as_old(const struct destination *destination)
{
	char old[PATH_MAX + sizeof ".old"];

	snprintf(old, sizeof old, "%s.old", destination->path);
	unlink(old);
	rename(destination->backup, old);
}

void destination_commit(struct destination *destination)
{
	if (*destination->backup && destination->is_default)
		keep_as_old(destination);
	else if (*destination->backup)
		unlink(destination->backup);
	*destination->backup = '\0';

	if (destination->fd >= 0 && !destination->fresh &&
	    !destination->is_stream && ftruncate(destination->fd, 0) == 0)
		fchmod(destination->fd, 0600);
}

static bool holds_trace(int fd)
{
	char magic[PT_MAGIC_SIZE];

	return pread(fd, magic, sizeof magic, 0) == sizeof magic &&
	       memcmp(magic, PT_MAGIC, sizeof magic) == 0;
}

static bool move_aside(struct destination *destination)
{
	char *suffix = stpcpy(destination->backup, destination->path);
	struct stat file;

	snprintf(suffix, LONGEST_SUFFIX, ".old");
	for (int number = 1;
	     !destination->is_default && lstat(destination->backup, &file) == 0;
	     number++)
		snprintf(suffix, LONGEST_SUFFIX, ".%d.old", number);
	return rename(destination->path, destination->backup) == 0;
}

int destination_set_aside(struct destination *destination, struct error *err)
{
	if (destination->is_stream)
		return 0;

	/* A locked file is another run's, and is not old. */
	int earlier = open_locked(destination->path, O_RDONLY | O_NONBLOCK);
	if (earlier < 0)
		return 0;

	int status = holds_trace(earlier);
	if (status && !move_aside(destination))
		status = fail_errno(
			err,
			"%s is still the earlier trace, and cannot be moved",
			destination->name);
	close(earlier);
	return status;
}

void destination_roll_back(struct destination *destination)
{
	if (*destination->backup)
		rename(destination->backup, destination->path);
	else if (destination->fresh)
		unlink(destination->path);
	*destination->backup = '\0';
}
