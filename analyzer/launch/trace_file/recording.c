#include "launch/trace_file/recording.h"

#include "launch/trace_file/cargo_package.h"
#include "launch/trace_file/private_dir.h"
#include "launch/trace_file/records.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
	MAX_LOCAL_FILES = 10000,
	MAX_TRIES = 8,
	COPY_SIZE = 64 << 10,
};

static off_t size_of(int fd)
{
	struct stat file;

	return fstat(fd, &file) == 0 ? file.st_size : 0;
}

static bool disk_is_full(int fd)
{
	struct statfs disk;

	return fstatfs(fd, &disk) == 0 && disk.f_blocks > 0 &&
	       (geteuid() == 0 ? disk.f_bfree : disk.f_bavail) == 0;
}

static bool write_all(int fd, const char *data, size_t size)
{
	while (size > 0) {
		ssize_t written = write(fd, data, size);
		if (written < 0)
			return false;
		data += written;
		size -= written;
	}
	return true;
}

static bool copy_file(int from, int to)
{
	char block[COPY_SIZE];
	ssize_t size;

	for (off_t at = 0; (size = pread(from, block, sizeof block, at)) > 0;
	     at += size) {
		if (!write_all(to, block, size))
			return false;
	}
	return size == 0;
}

/* Takes the first free name, so that it seldom varies from run to run. */
static int create_local(char path[PATH_MAX], struct error *err)
{
	if (private_dir(path, getenv("TMPDIR"), err) < 0)
		return -1;

	size_t length = strlen(path);
	for (int number = 0; number < MAX_LOCAL_FILES; number++) {
		snprintf(path + length, PATH_MAX - length, "/%d.data", number);
		int fd = create_locked(path);
		if (fd >= 0)
			return fd;
		if (errno != EEXIST)
			break;
	}
	return fail_errno(err, "cannot create %s", path);
}

static bool suits_appends(const struct destination *destination)
{
	return destination->fresh && !dir_is_remote(destination->path) &&
	       !disk_is_full(destination->fd);
}

int recording_open(struct recording *recording, struct destination *destination,
                   struct error *err)
{
	*recording = (struct recording){ .destination = destination };
	if (destination_open(destination, err) < 0)
		return -1;
	if (!suits_appends(destination) ||
	    hide_from_cargo(destination->path, destination->fd)) {
		recording->fd = create_local(recording->path, err);
		recording->staged = recording->fd >= 0;
	}
	if (recording->staged)
		return 0;
	if (!destination->fresh) {
		destination_roll_back(destination);
		return -1;
	}
	recording->fd = destination->fd;
	memcpy(recording->path, destination->path, PATH_MAX);
	return 0;
}

/* Never retries: a second write could land after another process's record. */
static bool append(struct recording *recording, const struct buffer *records)
{
	ssize_t written = write(recording->fd, records->data, records->size);

	if (written == (ssize_t)records->size)
		return true;
	recording->write_error = written < 0 ? errno : ENOSPC;
	return false;
}

void recording_append(struct recording *recording, struct buffer *records)
{
	if (records->size > 0)
		append(recording, records);
	buffer_truncate(records, 0);
}

void recording_begin_run(struct recording *recording, struct buffer *records)
{
	recording->write_error = 0;
	recording->damaged = false;
	recording->reserved_at = -1;
	recording->run_at = size_of(recording->fd);
	record_add_filler(records, RECORDING_RESERVED_SIZE);
	if (append(recording, records)) {
		recording->known_size = lseek(recording->fd, 0, SEEK_CUR);
		recording->reserved_at =
			recording->known_size - RECORDING_RESERVED_SIZE;
	}
	buffer_truncate(records, 0);
}

void recording_cancel_run(struct recording *recording)
{
	if (ftruncate(recording->fd, recording->run_at) == 0)
		recording->known_size = recording->run_at;
}

static int newest_file(const struct recording *recording)
{
	return recording->recreated.count ? *VECTOR_LAST(&recording->recreated)
	                                  : recording->fd;
}

/*
 * If the build deletes the trace, the library creates a new file there. Keep
 * that file open, so that its records survive another deletion.
 */
static void hold_recreated(struct recording *recording)
{
	struct stat file;
	int fd = open(recording->path,
	              O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return;
	if (fstat(fd, &file) == 0 && S_ISREG(file.st_mode) &&
	    file.st_uid == geteuid())
		VECTOR_PUSH(&recording->recreated, fd);
	else
		close(fd);
}

static bool at_size_limit(off_t size)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
	       (rlim_t)size >= limit.rlim_cur;
}

void recording_watch(struct recording *recording)
{
	off_t size = size_of(recording->fd);

	if (size < recording->known_size) {
		recording->damaged = true;
		recording->reserved_at = -1;
	}
	recording->known_size = size;

	if (at_size_limit(size))
		recording->write_error = EFBIG;
	else if (disk_is_full(recording->fd))
		recording->write_error = ENOSPC;
	if (!path_is_file(recording->path, newest_file(recording)))
		hold_recreated(recording);
}

/* Returns a new file at the recording's path, or failing that a local one. */
static int create_again(struct recording *recording)
{
	char local[PATH_MAX];
	struct error ignored;
	int fd = -1;

	/* A daemon may make the file again before we do. */
	for (int tries = 0; fd < 0 && tries < MAX_TRIES; tries++) {
		unlink(recording->path);
		fd = create_locked(recording->path);
	}
	if (fd >= 0)
		return fd;

	fd = create_local(local, &ignored);
	if (fd >= 0) {
		memcpy(recording->path, local, PATH_MAX);
		recording->staged = true;
	}
	return fd;
}

void recording_restore(struct recording *recording)
{
	recording_watch(recording);
	if (path_is_file(recording->path, recording->fd))
		return;

	recording->damaged = true;
	int fd = create_again(recording);
	if (fd < 0)
		return;
	bool whole = copy_file(recording->fd, fd);
	FOR_EACH (other, &recording->recreated) {
		whole = whole && copy_file(*other, fd);
		close(*other);
	}
	if (!whole)
		recording->write_error = errno;
	VECTOR_RELEASE(&recording->recreated);
	dup3(fd, recording->fd, O_CLOEXEC);
	close(fd);
}

const char *recording_loss(const struct recording *recording)
{
	switch (atomic_load(&recording->write_error)) {
	case 0:
		break;
	case ENOSPC:
	case EDQUOT:
		return "The disk was full: records are missing from the trace.";
	case EFBIG:
		return "The trace reached the file size limit: records are "
		       "missing.";
	default:
		return "The trace could not be written: records are missing.";
	}
	return recording->damaged ? "The trace was deleted or emptied during "
	                            "the build: records may be missing."
	                          : NULL;
}

static void overwrite_reserved(struct recording *recording,
                               struct buffer *records)
{
	int fd = recording->fd, flags = fcntl(fd, F_GETFL);

	if (recording->reserved_at < 0 ||
	    records->size > RECORDING_RESERVED_SIZE - SMALLEST_FILLER)
		return;
	record_add_filler(records, RECORDING_RESERVED_SIZE - records->size);
	fcntl(fd, F_SETFL, flags & ~O_APPEND);
	if (pwrite(fd, records->data, records->size, recording->reserved_at) <
	    0)
		recording->write_error = errno;
	fcntl(fd, F_SETFL, flags);
}

void recording_end_run(struct recording *recording, struct buffer *records)
{
	if (recording->write_error || !append(recording, records))
		overwrite_reserved(recording, records);
	buffer_truncate(records, 0);
}

/* The descriptor to copy to: the build may have deleted the file meanwhile. */
static int reach_destination(struct destination *destination)
{
	if (destination->fd < 0 ||
	    (destination->fresh &&
	     !path_is_file(destination->path, destination->fd)))
		destination->fd = create_locked(destination->path);
	return destination->fd;
}

int recording_deliver(struct recording *recording, struct error *err)
{
	if (!recording->staged)
		return 0;

	int fd = reach_destination(recording->destination);
	/* A remote file system reports a full disk only when asked to sync. */
	if (fd >= 0 && copy_file(recording->fd, fd) &&
	    (!recording->destination->fresh || fsync(fd) == 0)) {
		if (recording->destination->fresh)
			hide_from_cargo(recording->destination->path, fd);
		return 0;
	}
	recording->undelivered = true;
	return fail(err, "cannot write %s: %s; the trace is in %s",
	            recording->destination->name, strerror(errno),
	            recording->path);
}

void recording_close(struct recording *recording)
{
	if (recording->staged && !recording->undelivered)
		unlink(recording->path);
	if (recording->destination->fd >= 0 &&
	    recording->destination->fd != recording->fd)
		close(recording->destination->fd);
	close(recording->fd);
	VECTOR_RELEASE(&recording->recreated);
}
