#ifndef PT_IO_GIT_IGNORE_H
#define PT_IO_GIT_IGNORE_H

#include <stdbool.h>

/*
 * True if the file lies in a git work tree that does not ignore it. `path` is
 * absolute and has no links. We read the rules of gitignore(5) ourselves, since
 * starting git takes milliseconds. A configuration's includes are not followed.
 */
bool git_would_list(const char *path);

#endif
