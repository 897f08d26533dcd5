#ifndef PT_BASE_MACROS_H
#define PT_BASE_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* These evaluate an argument twice. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* -1, 0 or 1, as qsort wants. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define PRINTF_LIKE(position)                                                  \
	__attribute__((format(printf, position, (position) + 1)))

#endif
