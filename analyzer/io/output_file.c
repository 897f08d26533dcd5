#include "io/output_file.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"
#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	MAX_NAME_ATTEMPTS = 100,
};

struct output_file {
	const char *name; /* for messages */
	FILE *stream;
	int fd;
	int write_error;         /* the first errno, or 0 */
	char target[PATH_MAX];   /* to replace; empty when writing through */
	struct buffer temporary; /* empty while the new file has no name */
	char pending[1 << 16];
};

/* After a failure the rest is dropped, so that the first cause is reported. */
static ssize_t write_stream(void *cookie, const char *data, size_t size)
{
	struct output_file *file = cookie;

	for (size_t done = 0; done < size && !file->write_error;) {
		ssize_t written = write(file->fd, data + done, size - done);
		if (written >= 0)
			done += (size_t)written;
		else if (errno != EINTR)
			file->write_error = errno;
	}
	return file->write_error ? 0 : (ssize_t)size;
}

/* Creates the new file under a free name, or gives one to the open file. */
static int name_temporary(struct output_file *file)
{
	char open_file[32], dir[PATH_MAX];

	snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", file->fd);
	for (int attempt = 0; attempt < MAX_NAME_ATTEMPTS; attempt++) {
		buffer_truncate(&file->temporary, 0);
		buffer_format(&file->temporary, "%s.phasetrace-%d-%d",
		              path_dir(dir, file->target), (int)getpid(),
		              attempt);

		const char *name = file->temporary.data;
		int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
		int result = file->fd < 0
		                     ? (file->fd = open(name, flags, 0666))
		                     : linkat(AT_FDCWD, open_file, AT_FDCWD,
		                              name, AT_SYMLINK_FOLLOW);
		if (result >= 0)
			return 0;
		if (errno != EEXIST)
			break;
	}
	buffer_truncate(&file->temporary, 0);
	return -1;
}

/* A file with no name leaves nothing behind when the command is killed. */
static int create_replacement(struct output_file *file, const struct stat *old)
{
	char dir[PATH_MAX];

	if (old && access(file->target, W_OK) < 0)
		return -1;
	if (access("/proc/self/fd", X_OK) == 0)
		file->fd = open(path_dir(dir, file->target),
		                O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
	if (file->fd < 0 && name_temporary(file) < 0)
		return -1;

	/* Some file systems have no permissions to keep. */
	if (old)
		(void)fchmod(file->fd, old->st_mode & 0777);
	return 0;
}

static int open_destination(struct output_file *file, const char *path)
{
	struct stat old;

	if (text_equal(path, "-"))
		return file->fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);

	bool exists = stat(path, &old) == 0;
	if (!exists && (errno != ENOENT || !*path))
		return -1;
	if (!exists || S_ISREG(old.st_mode)) {
		snprintf(file->target, PATH_MAX, "%s", path);
		int descriptor = path_follow_links(file->target, NULL);
		if (descriptor < 0)
			return -1;
		if (!descriptor)
			return create_replacement(file, exists ? &old : NULL);
	}

	*file->target = '\0';
	return file->fd =
	               open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
}

struct output_file *output_file_open(const char *path, struct error *err)
{
	struct output_file *file = ALLOCATE(struct output_file, 1);
	cookie_io_functions_t functions = { .write = write_stream };

	file->name = text_equal(path, "-") ? "standard output" : path;
	file->fd = -1;
	if (open_destination(file, path) >= 0)
		file->stream = fopencookie(file, "w", functions);
	if (!file->stream) {
		fail_errno(err, "cannot write to %s", file->name);
		output_file_abandon(file);
		return NULL;
	}
	setvbuf(file->stream, file->pending, _IOFBF, sizeof file->pending);
	__fsetlocking(file->stream, FSETLOCKING_BYCALLER);
	return file;
}

FILE *output_file_stream(const struct output_file *file)
{
	return file->stream;
}

static int replace_target(struct output_file *file)
{
	if (file->temporary.size == 0 && name_temporary(file) < 0)
		return -1;

	/* A network file system may report a full disk only now. */
	int closed = close(file->fd);
	file->fd = -1;
	if (closed < 0 || rename(file->temporary.data, file->target) < 0)
		return -1;
	buffer_truncate(&file->temporary, 0);
	return 0;
}

int output_file_commit(struct output_file *file, struct error *err)
{
	int cause, result = 0;

	fflush(file->stream);
	cause = file->write_error;
	if (!cause && *file->target && replace_target(file) < 0)
		cause = errno;
	if (cause && cause != EPIPE)
		result = fail(err, "cannot write to %s: %s", file->name,
		              strerror(cause));
	output_file_abandon(file);
	return result;
}

void output_file_abandon(struct output_file *file)
{
	if (file->stream) {
		__fpurge(file->stream);
		fclose(file->stream);
	}
	if (file->fd >= 0)
		close(file->fd);
	if (file->temporary.size > 0)
		unlink(file->temporary.data);
	buffer_release(&file->temporary);
	free(file);
}

static bool find_regular(const char *path, int standard, struct stat *status)
{
	int found = text_equal(path, "-") ? fstat(standard, status)
	                                  : stat(path, status);
	return found == 0 && S_ISREG(status->st_mode);
}

bool output_file_clobbers(const char *output, const char *input)
{
	struct stat written, read;

	return find_regular(output, STDOUT_FILENO, &written) &&
	       find_regular(input, STDIN_FILENO, &read) &&
	       written.st_dev == read.st_dev && written.st_ino == read.st_ino;
}
