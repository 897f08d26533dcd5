#ifndef PT_MARKERS_BASE_READABLE_H
#define PT_MARKERS_BASE_READABLE_H

#include <stdbool.h>
#include <stddef.h>

enum {
	MIN_PAGE_SIZE = 4096
};

/*
 * Whether these bytes can be read without a fault. Costs a system call a page,
 * needs no descriptor, is safe in a signal handler and may change errno.
 */
bool readable(const void *start, size_t size);

#endif
