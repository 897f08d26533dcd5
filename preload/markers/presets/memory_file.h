#ifndef PT_MARKERS_PRESETS_MEMORY_FILE_H
#define PT_MARKERS_PRESETS_MEMORY_FILE_H

/* A file in no directory, for a tool that will write its profile only to a
 * path.
 */

#include <stdbool.h>

struct memory_file {
	int descriptor;
	char path[sizeof "/proc/self/fd/2147483647"];
};

/*
 * Whether the limit on file size, which holds in memory too, is above any
 * profile. A write past it would kill the tool.
 */
bool memory_file_has_room(void);

/* On success the caller closes the descriptor, which ends the path. */
bool memory_file_open(struct memory_file *file);

#endif
