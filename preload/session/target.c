#include "session/target.h"

#include "session/elf.h"
#include "sys/bytes.h"
#include "sys/file_path.h"
#include "sys/kernel.h"
#include "sys/pointer_check.h"

#include <unistd.h>

enum {
	/* The kernel's limit on nested #! interpreters. */
	MAX_INTERPRETERS = 5,
	CACHED_PROGRAMS = 16,
};

/* A build runs the same few ordinary programs over and over. */
static _Atomic uint64_t ordinary_programs[CACHED_PROGRAMS];

static bool is_program(const struct target *target, int flags,
                       struct stat *status)
{
	return sys_stat(target->dir, target->path, status, flags) == 0 &&
	       S_ISREG(status->st_mode) && status->st_mode & 0111;
}

static const char *search_path(void)
{
	for (char **entry = environ; entry && *entry; entry++) {
		const char *value = after_prefix(*entry, "PATH=");
		if (value)
			return value;
	}
	return "/bin:/usr/bin";
}

/* Sets `missing` only if every directory could be tried. */
static bool search(struct target *target, const char *file, struct stat *status)
{
	size_t needed = length_of(file) + sizeof "/";

	target->path = target->buffer;
	for (const char *next = search_path();; next++) {
		size_t length = span_until(next, ":");
		if (length + needed > sizeof target->buffer)
			return false;

		char *end = put_bytes(target->buffer, next, length);
		put_text(length ? put_text(end, "/") : end, file);
		if (is_program(target, 0, status))
			return true;

		next += length;
		if (!*next) {
			target->missing = true;
			return false;
		}
	}
}

static bool locate(struct target *target, const struct target_name *name,
                   struct stat *status)
{
	const char *path = name->path;

	if (name->search && path &&
	    list_is_readable((char *const[]){ (char *)path, NULL }) &&
	    !path[span_until(path, "/")])
		return search(target, path, status);

	/* stat has the kernel check the pointer, and rules out devices. */
	if (!path || !is_program(target, name->flags, status)) {
		target->missing = true;
		return false;
	}
	if (!*path) {
		descriptor_link(target->buffer, target->dir);
		target->path = target->buffer;
	}
	return true;
}

static bool follow_interpreter(struct target *target, const char *line,
                               struct stat *status)
{
	while (*line == ' ' || *line == '\t')
		line++;

	size_t length = span_until(line, " \t\n");
	if (length >= sizeof target->buffer)
		return false;
	put_bytes(target->buffer, line, length);
	target->dir = AT_FDCWD;
	target->path = target->buffer;
	return is_program(target, 0, status);
}

static bool changes_identity(const struct stat *status)
{
	return (status->st_mode & S_ISUID &&
	        status->st_uid != (uid_t)SYSCALL(SYS_getuid)) ||
	       (status->st_mode & S_ISGID &&
	        status->st_gid != (gid_t)SYSCALL(SYS_getgid));
}

/* They make the loader as wary as set-user-ID does, except for root. */
static bool has_capabilities(int fd)
{
	return SYSCALL(SYS_fgetxattr, fd, "security.capability", NULL, 0) > 0;
}

/* qemu-user hands LD_PRELOAD to its guest, whose loader would complain. */
static bool is_emulator(const char *path)
{
	const char *name = path + dir_length(path, length_of(path));
	const char *machine = after_prefix(name, "qemu-");

	return machine && !after_prefix(machine, "system-");
}

/* Changes whenever the file is written or replaced. */
static uint64_t fingerprint_of(const struct stat *status)
{
	uint64_t file = pt_mix(pt_mix(1, status->st_dev), status->st_ino);
	uint64_t time = pt_mix((uint64_t)status->st_ctim.tv_sec << 30,
	                       (uint64_t)status->st_ctim.tv_nsec);

	return pt_mix(pt_mix(file, time), (uint64_t)status->st_size);
}

static bool is_ordinary(const struct target *target)
{
	return target->elf32 == SYSTEM_IS_ELF32 && !target->opaque_cause &&
	       !target->sanitizer[0];
}

/* Returns true if the file is a script, whose interpreter comes next. */
static bool inspect_file(struct target *target, struct stat *status)
{
	uint64_t fingerprint = fingerprint_of(status);
	_Atomic uint64_t *cached =
		&ordinary_programs[fingerprint % CACHED_PROGRAMS];
	union file_head head;

	if (*cached == fingerprint)
		return false;

	int fd = sys_open(target->dir, target->path, O_RDONLY);
	if (fd < 0)
		return false;

	long size = sys_read(fd, head.text, sizeof head.text - 1);
	head.text[size < 0 ? 0 : size] = '\0';
	const char *interpreter = after_prefix(head.text, "#!");
	if (!interpreter && size > 0) {
		elf_inspect(target, fd, &head, (size_t)size);
		if (has_capabilities(fd)) {
			if (SYSCALL(SYS_getuid) != 0)
				target->opaque_cause = PT_PRIVILEGED;
		} else if (is_ordinary(target)) {
			*cached = fingerprint;
		}
	}
	sys_close(fd);
	return interpreter && follow_interpreter(target, interpreter, status);
}

void target_inspect(struct target *target, const struct target_name *name)
{
	struct stat status;

	/* Assume a native, dynamically linked program. */
	target->elf32 = SYSTEM_IS_ELF32;
	target->missing = false;
	target->opaque_cause = PT_NOT_OPAQUE;
	target->sanitizer[0] = '\0';
	target->dir = name->dir;
	target->path = name->path;
	if (!locate(target, name, &status))
		return;

	for (int depth = 0; depth < MAX_INTERPRETERS; depth++) {
		if (!inspect_file(target, &status))
			break;
	}
	if (changes_identity(&status))
		target->opaque_cause = PT_PRIVILEGED;
	else if (is_emulator(target->path))
		target->opaque_cause = PT_FOREIGN;
}
