#ifndef PT_MODEL_FILE_ACCESS_H
#define PT_MODEL_FILE_ACCESS_H

/* What --files recorded: one thing that a process did to one file. */

#include <stdbool.h>
#include <stdint.h>

enum file_event {
	ACCESS_READ,
	ACCESS_WRITE,
	ACCESS_BEFORE, /* as it was before an attempt to change it */
	ACCESS_REMOVE, /* as it was before an attempt to remove it */
	ACCESS_AFTER,  /* as its writer left it */
};

struct file_access {
	const char *path;    /* absolute and normalised; interned in the run */
	int64_t order;       /* a monotonic time; 0 for a read */
	int64_t modified_ns; /* Unix time */
	uint64_t hash;       /* of the contents, or 0 */
	uint32_t process;
	uint8_t event; /* an enum file_event */
	bool alias;    /* a second name, by a symbolic link, of a file read */
	bool empty;    /* known only if there is a hash */
};

#endif
