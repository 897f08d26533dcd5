#ifndef PT_SYS_PROBE_H
#define PT_SYS_PROBE_H

/* exec answers a bad pointer with EFAULT, so we must not crash on it first. */

#include <stdbool.h>

/* Whether a list that ends with NULL, and all its strings, can be read. */
bool list_is_readable(char *const *list);

#endif
