#ifndef PT_SYS_POINTER_CHECK_H
#define PT_SYS_POINTER_CHECK_H

/* exec fails with EFAULT on a bad pointer, so our wrapper must not crash. */

#include <stdbool.h>

/* Whether a list that ends with NULL, and all its strings, can be read. */
bool list_is_readable(char *const *list);

#endif
