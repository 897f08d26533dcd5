#include "sys/file_path.h"

#include "sys/bytes.h"
#include "sys/kernel.h"

void descriptor_link(char link[DESCRIPTOR_LINK_SIZE], int fd)
{
	put_decimal(put_text(link, "/proc/self/fd/"), (unsigned)fd);
}

bool path_of_descriptor(char to[PATH_MAX], int fd)
{
	char link[DESCRIPTOR_LINK_SIZE];

	descriptor_link(link, fd);
	long length = SYSCALL(SYS_readlinkat, AT_FDCWD, link, to, PATH_MAX);
	if (length <= 0 || length >= PATH_MAX || to[0] != '/')
		return false;
	to[length] = '\0';
	return true;
}

static bool path_of_dir(char to[PATH_MAX], int dir)
{
	if (dir != AT_FDCWD)
		return path_of_descriptor(to, dir);
	return SYSCALL(SYS_getcwd, to, PATH_MAX) > 0 && to[0] == '/';
}

bool path_of_name(char to[PATH_MAX], int dir, const char *name)
{
	size_t length = 0;

	if (name[0] != '/') {
		if (!path_of_dir(to, dir))
			return false;
		length = to[1] ? length_of(to) : 0;
	}
	while (*name) {
		size_t part = span_until(name, "/");

		if (same_bytes(name, part, "..")) {
			length = length ? dir_length(to, length) - 1 : 0;
		} else if (part && !same_bytes(name, part, ".")) {
			if (length + 1 + part >= PATH_MAX)
				return false;
			to[length] = '/';
			put_bytes(to + length + 1, name, part);
			length += 1 + part;
		}
		name += part ? part : 1;
	}
	to[length] = '\0';
	return length > 0;
}
