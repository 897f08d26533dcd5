#include "base/vector.h"

#include "base/macros.h"
#include "base/memory.h"

void *vector_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
	*capacity = MAX(needed, *capacity + *capacity / 2 + 8);
	return reallocate(items, *capacity, size);
}
