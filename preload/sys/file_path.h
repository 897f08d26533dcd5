#ifndef PT_SYS_FILE_PATH_H
#define PT_SYS_FILE_PATH_H

/* Absolute paths. A search returns false if it finds none that fits. */

#include <linux/limits.h>
#include <stdbool.h>

enum {
	DESCRIPTOR_LINK_SIZE = 32
};

/* "/proc/self/fd/N". */
void descriptor_link(char link[DESCRIPTOR_LINK_SIZE], int fd);

/* The path of an open file, which leads through no symbolic link. */
bool path_of_descriptor(char to[PATH_MAX], int fd);

/* `name` in the directory `dir`, as text without `.`, `..` or `//`. */
bool path_of_name(char to[PATH_MAX], int dir, const char *name);

#endif
