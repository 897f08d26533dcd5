#ifndef PT_SYS_POINTER_CHECK_H
#define PT_SYS_POINTER_CHECK_H

/*
 * Checks the program's pointers before we follow them. For example, exec fails
 * with EFAULT on a bad pointer, so our wrapper must not crash.
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	CACHED_PAGES = 16
};

/* Saves system calls during one walk through memory. Start with zeroes. */
struct readable_pages {
	uintptr_t pages[CACHED_PAGES];
};

/* `size` is at least 1 and at most a page. */
bool object_is_readable(struct readable_pages *known, const void *object,
                        size_t size);

bool string_is_readable(struct readable_pages *known, const char *text);

/* Whether a list that ends with NULL, and all its strings, can be read. */
bool list_is_readable(char *const *list);

#endif
