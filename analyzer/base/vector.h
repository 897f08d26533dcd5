#ifndef PT_BASE_VECTOR_H
#define PT_BASE_VECTOR_H

/*
 * A growing array of any type. A zeroed vector is empty, and growth moves the
 * items. The macros take a pointer to the vector and evaluate it repeatedly.
 */

#include <stddef.h>
#include <stdlib.h>

#define VECTOR(type)                                                           \
	struct {                                                               \
		typeof(type) *items;                                           \
		size_t count;                                                  \
		size_t capacity;                                               \
	}

/* Makes room for `more` items after the last. */
#define VECTOR_RESERVE(vector, more)                                           \
	((vector)->capacity - (vector)->count < (size_t)(more)                 \
	         ? (void)((vector)->items = vector_grow(                       \
				  (vector)->items, &(vector)->capacity,        \
				  (vector)->count + (more),                    \
				  sizeof(typeof(*(vector)->items))))           \
	         : (void)0)

/* Appends a value, which may be a compound literal, and returns its address. */
#define VECTOR_PUSH(vector, ...)                                               \
	({                                                                     \
		typeof(*(vector)->items) pushed_ = __VA_ARGS__;                \
		VECTOR_RESERVE(vector, 1);                                     \
		if (!(vector)->items) /* for static analysers */               \
			__builtin_unreachable();                               \
		(vector)->items[(vector)->count] = pushed_;                    \
		&(vector)->items[(vector)->count++];                           \
	})

#define VECTOR_LAST(vector) (&(vector)->items[(vector)->count - 1])

#define VECTOR_SORT(vector, compare)                                           \
	((vector)->count > 1                                                   \
	         ? qsort((vector)->items, (vector)->count,                     \
	                 sizeof(typeof(*(vector)->items)), compare)            \
	         : (void)0)

#define VECTOR_RELEASE(vector)                                                 \
	(free((vector)->items), (vector)->items = NULL,                        \
	 (void)((vector)->count = (vector)->capacity = 0))

/* Declares `item` as a pointer to each in turn. The vector must not grow. */
#define FOR_EACH(item, vector)                                                 \
	for (typeof((vector)->items[0]) *item = (vector)->items;               \
	     item && item < (vector)->items + (vector)->count; item++)

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t size)
	__attribute__((returns_nonnull));

#endif
