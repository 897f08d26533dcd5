#include "record/append.h"

#include "format/process_records.h"
#include "record/batch.h"
#include "record/view.h"
#include "sys/bytes.h"
#include "sys/kernel.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>

static const char *trace_path, *trace_view = "";
static const void *_Atomic held_records;
static size_t held_size;

static bool dir_is_shared(const char *path)
{
	char dir[512];
	struct stat status;

	size_t length = dir_length(path, length_of(path));
	if (length >= sizeof dir - 1)
		return true;
	put_text(put_bytes(dir, path, length), ".");
	return sys_stat(AT_FDCWD, dir, &status, 0) < 0 ||
	       status.st_mode & S_IWOTH;
}

static int open_trace(const char *path, int flags)
{
	/* O_RDWR, so that a FIFO cannot raise SIGPIPE. */
	flags |= O_RDWR | O_APPEND;
	int fd = sys_open(AT_FDCWD, path, flags | O_NOFOLLOW);

	/* In a shared directory, anyone may have planted the link. */
	if (fd == -ELOOP && !dir_is_shared(path))
		fd = sys_open(AT_FDCWD, path, flags);
	return fd;
}

static bool file_size_is_limited(void)
{
	uint64_t limits[2] = { 0 };

	SYSCALL(SYS_prlimit64, 0, RLIMIT_FSIZE, NULL, limits);
	return limits[0] != UINT64_MAX;
}

/* Consumes the SIGXFSZ that our write raises, unless one was pending before. */
static void write_within_limit(int fd, const void *records, size_t size)
{
	const uint64_t too_large = UINT64_C(1) << (SIGXFSZ - 1);
	const struct timespec no_wait = { 0 };
	uint64_t mask = 0, pending = 0;

	SYSCALL(SYS_rt_sigprocmask, SIG_BLOCK, &too_large, &mask, sizeof mask);
	SYSCALL(SYS_rt_sigpending, &pending, sizeof pending);
	if (sys_write(fd, records, size) == -EFBIG && !(pending & too_large))
		SYSCALL(SYS_rt_sigtimedwait, &too_large, NULL, &no_wait,
		        sizeof too_large);
	SYSCALL(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
}

void append_to(const char *path, const void *records, size_t size)
{
	bool limited = file_size_is_limited();
	int fd = open_trace(path, 0);

	if (fd == -ENOENT && !view_is_foreign(trace_view, path))
		fd = open_trace(path, O_CREAT);
	if (fd < 0)
		return;

	if (limited)
		write_within_limit(fd, records, size);
	else
		sys_write(fd, records, size);
	sys_close(fd);
}

void cancel_record(const char *path, struct pt_stamp stamp)
{
	struct PT_PACKED {
		struct pt_header header;
		struct pt_cancel body;
	} record = { .body = { stamp } };

	pt_seal(&record.header, PT_CANCEL, sizeof record.body);
	append_to(path, &record, sizeof record);
}

void trace_select(const char *path, const char *view)
{
	trace_path = path;
	trace_view = view;
}

void trace_append(const void *records, size_t size)
{
	trace_flush();
	append_to(trace_path, records, size);
}

void trace_record(enum pt_kind kind, const void *body, size_t size,
                  const char *text)
{
	struct batch batch;

	batch_start(&batch);
	batch_open(&batch, body, size);
	if (text)
		batch_add_text(&batch, text);
	batch_seal(&batch, kind);
	trace_append(batch.data, batch.size);
	batch_release(&batch);
}

void trace_hold(const void *records, size_t size)
{
	void *copy = permanent_alloc(size);

	if (copy) {
		held_size = size;
		held_records = __builtin_memcpy(copy, records, size);
	} else {
		trace_append(records, size);
	}
}

void trace_flush(void)
{
	if (!held_records)
		return;

	const void *records = atomic_exchange(&held_records, NULL);
	if (records)
		append_to(trace_path, records, held_size);
}
