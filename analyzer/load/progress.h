#ifndef PT_LOAD_PROGRESS_H
#define PT_LOAD_PROGRESS_H

/* A line on stderr that counts the files read. Shown only on a terminal. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct progress_line {
	size_t total;
	int64_t due_ns;
	bool shown;
};

struct progress_line progress_start(size_t total);

/* Cheap enough to call for every file. */
void progress_update(struct progress_line *progress, size_t done);

/* Removes the line, until the next update. */
void progress_clear(struct progress_line *progress);

#endif
