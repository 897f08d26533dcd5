#ifndef PT_SYS_READABLE_H
#define PT_SYS_READABLE_H

#include <stdbool.h>
#include <stddef.h>

enum {
	MIN_PAGE_SIZE = 4096
};

/*
 * Whether these bytes can be read without a fault. Costs a system call a page,
 * needs no descriptor, leaves errno alone and is safe in a signal handler.
 * valgrind says nothing about it, whatever the address.
 */
bool readable(const void *start, size_t size);

#endif
