#ifndef PT_MODEL_INCLUDES_H
#define PT_MODEL_INCLUDES_H

/* The headers of C and C++ compiles: a tree for each compile. */

#include "base/map.h"
#include "base/measure.h"

enum {
	MAX_INCLUDE_LINE = (1 << 22) - 1,
	ALL_DEFERRED = 255,
};

/*
 * One #include that a compile saw. A process's includes are next to each other
 * in the run, in the order of the preprocessor, so an includer comes first.
 */
struct include {
	/*
	 * Interned. Absolute and normalised, unless the compile's directory is
	 * unknown.
	 */
	const char *path;
	const char *unit; /* what was compiled; NULL: the unit of its process */

	/*
	 * Time on the header's own text, without the headers that it includes.
	 * It counts the templates that the text had instantiated on the spot
	 * and, under --phases, those that were left for the end of the file.
	 */
	uint32_t self_us;

	uint32_t process;   /* NONE for a profile that matches no process */
	uint32_t includer;  /* an earlier include, or NONE for the main file */
	uint32_t line : 22; /* of the #include in its includer, or 0 */

	/* The share of its time, up to ALL_DEFERRED, that gcc left for the end.
	 */
	uint32_t deferred : 8;

	/*
	 * An include guard or #pragma once skipped it, so it took no time. If a
	 * compile has no such include, we assume that they were not recorded.
	 */
	bool skipped : 1;

	/* Separates two compiles that have the same process, or none. */
	bool starts_compile : 1;
};

_Static_assert(sizeof(struct include) <= 32, "a large build has many millions");

static inline int64_t include_self_ns(const struct include *include)
{
	return include->self_us * MICROSECOND;
}

/* Where a compile found the definition of a template. Strings are interned. */
struct template_place {
	const char *name;
	const char *place; /* FILE:LINE */
	uint32_t process;
};

#endif
