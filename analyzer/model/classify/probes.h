#ifndef PT_MODEL_CLASSIFY_PROBES_H
#define PT_MODEL_CLASSIFY_PROBES_H

/* The marks that autoconf, CMake and Meson leave on their checks. */

#include <stdbool.h>

/* A source, program or target that exists only for a check. */
bool is_probe_file(const char *path);

/* A directory in which nothing but checks run. */
bool is_probe_dir(const char *path);

/* Arguments with which any tool only describes itself. */
bool is_lone_query(const char *const *args);

#endif
