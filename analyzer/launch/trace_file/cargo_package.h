#ifndef PT_LAUNCH_TRACE_FILE_CARGO_PACKAGE_H
#define PT_LAUNCH_TRACE_FILE_CARGO_PACKAGE_H

/*
 * cargo runs a build script again, and recompiles its crate, whenever another
 * file becomes the newest of the package, unless the script names its inputs.
 * A trace in such a package must therefore never be the newest file.
 */

#include <stdbool.h>

/*
 * If the open file at the absolute `path` is in a package with a build script,
 * makes it older than that script and returns true.
 */
bool hide_from_cargo(const char *path, int fd);

#endif
