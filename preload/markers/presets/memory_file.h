#ifndef PT_MARKERS_PRESETS_MEMORY_FILE_H
#define PT_MARKERS_PRESETS_MEMORY_FILE_H

/* A memfd with a path, for tools that write their profile only to a path. */

#include <stdbool.h>

struct memory_file {
	int descriptor;
	char path[sizeof "/proc/self/fd/2147483647"];
};

/*
 * Whether RLIMIT_FSIZE is large enough for any profile. It applies to a memfd
 * too, and a write past it would kill the tool.
 */
bool memory_file_has_room(void);

/* The path is valid until the caller closes the descriptor. */
bool memory_file_open(struct memory_file *file);

#endif
