#include "record/start.h"

#include "record/response.h"
#include "sys/bytes.h"
#include "sys/clock.h"
#include "sys/kernel.h"
#include "sys/usage.h"

#include <linux/limits.h>
#include <sys/utsname.h>

enum {
	USUAL_PATH_SIZE = 256
};

/* Returns the path's length, or 0 if it does not fit or cannot be read. */
static size_t read_path(const char *link, char *to, size_t size)
{
	long length = link ? SYSCALL(SYS_readlinkat, AT_FDCWD, link, to, size)
	                   : SYSCALL(SYS_getcwd, to, size) - 1;

	return length > 0 && (size_t)length < size ? (size_t)length : 0;
}

/* Adds the target of `link`, or the working directory if `link` is NULL. */
static bool add_path(struct batch *batch, const char *link,
                     const char *fallback)
{
	static const size_t sizes[] = { USUAL_PATH_SIZE, PATH_MAX };

	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		char *room = batch_room(batch, sizes[i]);
		size_t length = room ? read_path(link, room, sizes[i]) : 0;
		if (length) {
			room[length] = '\0';
			batch->size += length + 1;
			return true;
		}
	}
	return batch_add_text(batch, fallback);
}

void batch_add_start(struct batch *batch, const struct pt_start *start,
                     const struct program *program)
{
	if (!batch_open(batch, start, sizeof *start))
		return;

	bool has_paths = add_path(batch, program->link, program->file) &&
	                 batch_add_text(batch, program->invoked) &&
	                 add_path(batch, NULL, "");
	bool whole = has_paths;
	for (char *const *arg = program->argv; whole && *arg; arg++)
		whole = batch_add_text(batch, *arg);
	if (!whole) {
		struct pt_start *added = batch_fixed_part(batch);
		added->flags |= PT_TRUNCATED;
	}
	batch_seal(batch, PT_START);
	if (has_paths)
		batch_add_response_files(batch, program->argv);
}

const char *batch_started_file(const struct batch *batch)
{
	size_t offset = sizeof(struct pt_header) + sizeof(struct pt_start);

	return batch->size > offset ? batch->data + offset : "";
}

void batch_add_origin(struct batch *batch, struct pt_stamp stamp)
{
	struct cpu_time own = own_cpu_time(), children = children_cpu_time();
	struct utsname system = { 0 };
	struct stat namespace;

	sys_stat(AT_FDCWD, "/proc/self/ns/pid", &namespace, 0);
	SYSCALL(SYS_uname, &system);

	struct pt_origin origin = {
		.stamp = stamp,
		.unix_ns = unix_ns() - (monotonic_ns() - stamp.time_ns),
		.pid_namespace = namespace.st_ino,
		.user_ns = own.user_ns,
		.system_ns = own.system_ns,
		.children_ns = children.user_ns + children.system_ns,
		.parent_pid = (uint32_t)sys_getppid(),
		.cores = usable_cores(),
	};
	if (batch_open(batch, &origin, sizeof origin)) {
		batch_add_text(batch, system.nodename);
		batch_seal(batch, PT_ORIGIN);
	}
}
