#ifndef PT_MODEL_CLASSIFY_PROBES_H
#define PT_MODEL_CLASSIFY_PROBES_H

/*
 * Recognizes probes: the small test compiles and version queries that autoconf,
 * CMake and Meson run while they configure a build.
 */

#include <stdbool.h>

/* A source, program or target that exists only for a check. */
bool is_probe_file(const char *path);

/* A directory in which nothing but checks run. */
bool is_probe_dir(const char *path);

/* True if the only argument is --version or the like. */
bool is_lone_query(const char *const *args);

#endif
