#ifndef PT_OUTPUT_TEXT_DISTINCT_H
#define PT_OUTPUT_TEXT_DISTINCT_H

#include "base/buffer.h"

enum {
	/* Among more names, we do not compare each with all the others. */
	MAX_DISTINCT_NAMES = 100
};

/*
 * Like add_fitted(), but keeps the part of `name` that tells it from the other
 * `names` that are shown beside it. It may be one of them.
 */
void add_distinct(struct buffer *into, const char *name, int columns,
                  const char *const *names, size_t count);

#endif
