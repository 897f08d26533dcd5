#include "session/files.h"

#include "record/file_log.h"
#include "session/identity.h"
#include "sys/bytes.h"
#include "sys/file_path.h"
#include "sys/kernel.h"
#include "sys/real.h"
#include "sys/startup.h"

#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
	MAX_HASHED_SIZE = 256 << 10,
	/* How often an exit yields to a thread that is noting a file. */
	MAX_YIELDS = 1000,
};

/* Mapped, since it is far too large for a small stack. */
struct recorder {
	size_t written_size;
	struct file_log log;
	char named[PATH_MAX];
	char resolved[PATH_MAX];
	/* The paths to hash when the image ends, each ended by a NUL. */
	char written[4 * PATH_MAX];
	char contents[32 << 10];
};

bool files_wanted;

static struct recorder *shared;
static atomic_bool shared_is_busy;
static atomic_bool holds_locks;

/* Nobody waits: a caller that cannot have the shared one gets a new one. */
static struct recorder *recorder_take(void)
{
	if (vfork_state.spawn_ns || atomic_exchange(&shared_is_busy, true))
		return (void *)pages_map(sizeof *shared).data;
	if (!shared)
		shared = (void *)pages_map(sizeof *shared).data;
	if (!shared)
		shared_is_busy = false;
	return shared;
}

static void recorder_unmap(struct recorder *recorder)
{
	pages_unmap(&(struct pages){ (char *)recorder, sizeof *recorder });
}

static void flush(struct recorder *recorder)
{
	file_log_flush(&recorder->log, identity_of_caller().id);
}

static void recorder_return(struct recorder *recorder)
{
	if (recorder == shared) {
		shared_is_busy = false;
	} else {
		flush(recorder);
		recorder_unmap(recorder);
	}
}

static bool is_kernel_file(const char *path)
{
	return after_prefix(path, "/proc/") || after_prefix(path, "/sys/") ||
	       (after_prefix(path, "/dev/") &&
	        !after_prefix(path, "/dev/shm/"));
}

/* Most files are here, and no build makes them: a link matters little. */
static bool is_installed(const char *path)
{
	static const char dirs[][sizeof "/usr/include/"] = {
		"/usr/include/", "/usr/lib", "/usr/share/", "/usr/bin/",
		"/lib/",         "/lib64/",  "/bin/",       "/etc/",
	};

	for (size_t i = 0; i < COUNT_OF(dirs); i++) {
		if (after_prefix(path, dirs[i]))
			return true;
	}
	return false;
}

static bool goes_up(const char *path)
{
	while (*path && !after_prefix(path, "../"))
		path++;
	return *path;
}

/* Returns 0 if the file is too large, or cannot be read without a trace. */
static uint64_t hash_file(struct recorder *recorder, const char *path,
                          const struct stat *status)
{
	uint64_t hash = PT_EMPTY_FILE_HASH;

	if (status->st_size == 0)
		return hash;
	if (!S_ISREG(status->st_mode) || status->st_size > MAX_HASHED_SIZE ||
	    holds_locks)
		return 0;

	int fd = sys_open(AT_FDCWD, path, O_RDONLY | O_NOATIME);
	if (fd < 0)
		return 0;
	for (off_t left = status->st_size; hash && left > 0;) {
		long got = sys_read(fd, recorder->contents,
		                    sizeof recorder->contents);
		hash = got > 0 ? hash_more(hash, recorder->contents,
		                           (size_t)got)
		               : 0;
		left -= got;
	}
	sys_close(fd);
	return hash;
}

static void add(struct recorder *recorder, const char *path, unsigned flags,
                const struct stat *status)
{
	struct file_entry entry = {
		.flags = flags,
		.modified_ns = (uint64_t)status->st_mtim.tv_sec * 1000000000 +
		               (uint64_t)status->st_mtim.tv_nsec,
	};

	if (flags == PT_FILE_BEFORE || flags == PT_FILE_REMOVE ||
	    flags == PT_FILE_AFTER)
		entry.hash = hash_file(recorder, path, status);
	if (file_log_is_full(&recorder->log))
		flush(recorder);
	file_log_add(&recorder->log, path, entry);
}

static void hash_at_end(struct recorder *recorder, const char *path)
{
	size_t size = length_of(path) + 1;

	if (recorder->written_size + size <= sizeof recorder->written) {
		put_text(recorder->written + recorder->written_size, path);
		recorder->written_size += size;
	}
}

/*
 * A file has one true path, which the kernel knows. The name that was used is
 * noted as well if it differs, since another step may have made that link.
 */
static void note(struct file_name name, int fd, enum pt_file_event event,
                 const struct stat *status)
{
	struct recorder *recorder = recorder_take();
	if (!recorder)
		return;

	const char *path = recorder->named;
	bool has_name = path_of_name(recorder->named, name.dir, name.path);
	bool installed = is_installed(name.path);
	if ((!installed || goes_up(name.path)) && status->st_nlink > 0 &&
	    path_of_descriptor(recorder->resolved, fd))
		path = recorder->resolved;

	if ((has_name || path == recorder->resolved) && !is_kernel_file(path)) {
		add(recorder, path, event, status);
		if (event == PT_FILE_WRITE)
			hash_at_end(recorder, path);
		if (event == PT_FILE_READ && has_name && !installed &&
		    !same_text(path, recorder->named))
			add(recorder, recorder->named, event | PT_FILE_ALIAS,
			    status);
	}
	recorder_return(recorder);
}

void files_opened(struct file_name name, int fd, int flags)
{
	int access = flags & O_ACCMODE;
	struct stat status;

	if (flags & (O_PATH | O_DIRECTORY) || is_kernel_file(name.path) ||
	    sys_stat(fd, "", &status, AT_EMPTY_PATH) < 0 ||
	    !S_ISREG(status.st_mode))
		return;
	if (access == O_RDONLY || (access == O_RDWR && status.st_size > 0))
		note(name, fd, PT_FILE_READ, &status);
	if (access != O_RDONLY)
		note(name, fd, PT_FILE_WRITE, &status);
}

void files_note(struct file_name name, enum pt_file_event event)
{
	/* What replaces or removes a link leaves the link's target alone. */
	bool follows = event == PT_FILE_READ || event == PT_FILE_BEFORE;
	struct stat status;

	if (!name.path ||
	    sys_stat(name.dir, name.path, &status,
	             follows ? 0 : AT_SYMLINK_NOFOLLOW) < 0 ||
	    !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
		return;

	int fd = sys_open(name.dir, name.path,
	                  O_PATH | (follows ? 0 : O_NOFOLLOW));
	if (fd >= 0) {
		note(name, fd, event, &status);
		sys_close(fd);
	}
}

static void note_loaded(const char *path)
{
	if (dir_length(path, length_of(path)) && !is_installed(path))
		files_note((struct file_name){ AT_FDCWD, path }, PT_FILE_READ);
}

static int note_library(struct dl_phdr_info *library, size_t size, void *unused)
{
	(void)size, (void)unused;
	if (library->dlpi_name && !same_text(library->dlpi_name, loaded_path()))
		note_loaded(library->dlpi_name);
	return 0;
}

/* A shell that runs `program > file` opens the file, and may then exec. */
static void watch_output(void)
{
	struct stat status;

	if (sys_stat(STDOUT_FILENO, "", &status, AT_EMPTY_PATH) < 0 ||
	    !S_ISREG(status.st_mode) || status.st_size > 0)
		return;

	struct recorder *recorder = recorder_take();
	if (!recorder)
		return;
	if (path_of_descriptor(recorder->resolved, STDOUT_FILENO))
		hash_at_end(recorder, recorder->resolved);
	recorder_return(recorder);
}

void files_start(void)
{
	int saved_errno = errno;

	files_intercept();
	note_loaded(startup.invoked);
	LIBC(dl_iterate_phdr)(note_library, NULL);
	watch_output();
	errno = saved_errno;
}

void files_before_lock(void)
{
	holds_locks = true;
}

void files_after_fork(void)
{
	if (!files_wanted)
		return;

	/* If it is busy, this may be a signal handler that interrupted us. */
	if (shared && !shared_is_busy)
		recorder_unmap(shared);
	shared = NULL;
	shared_is_busy = holds_locks = false;
}

static void hash_written(struct recorder *recorder)
{
	const char *end = recorder->written + recorder->written_size;
	struct stat status;

	for (const char *path = recorder->written; path < end;
	     path += length_of(path) + 1) {
		if (sys_stat(AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) == 0)
			add(recorder, path, PT_FILE_AFTER, &status);
	}
	recorder->written_size = 0;
}

void files_before_end(bool exiting)
{
	if (!files_wanted || !shared || identity_of_caller().shares_memory)
		return;

	for (int yields = 0; atomic_exchange(&shared_is_busy, true); yields++) {
		if (yields == MAX_YIELDS)
			return;
		SYSCALL(SYS_sched_yield);
	}
	hash_written(shared);
	flush(shared);
	shared_is_busy = false;
	files_wanted &= !exiting;
}
