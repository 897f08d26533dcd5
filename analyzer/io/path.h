#ifndef PT_IO_PATH_H
#define PT_IO_PATH_H

#include <limits.h>
#include <stdbool.h>

/* Fills `dir` with `path` up to its last slash, or with "./". Returns `dir`. */
char *path_dir(char dir[PATH_MAX], const char *path);

/*
 * Replaces `path` by the file that its symbolic links lead to, which need not
 * exist. Stops at a link for which `stop`, unless NULL, returns true. Returns
 * 0, or -1 with errno set, or 1 if it stopped at a link in /proc: such a link,
 * as behind /dev/stdout, stands for an open descriptor.
 */
int path_follow_links(char path[PATH_MAX], bool (*stop)(const char *link));

#endif
