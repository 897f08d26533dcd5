#ifndef PT_TESTS_UNIT_H
#define PT_TESTS_UNIT_H

/* cmocka, after the headers that it needs, and seeded random numbers. */

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* base/error.h has a function of this name, and fail_msg() would call it. */
#undef fail
#undef fail_msg
#define fail_msg(format, ...)                                                  \
	(print_error("ERROR: " format "\n", __VA_ARGS__),                      \
	 _fail(__FILE__, __LINE__))

#include "base/hash.h"

/* Returns a number below `bound`, and advances `seed`. */
static inline uint64_t random_below(uint64_t *seed, uint64_t bound)
{
	return hash_combine(0, ++*seed) % bound;
}

#endif
