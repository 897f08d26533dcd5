#ifndef PT_MODEL_INCLUDES_H
#define PT_MODEL_INCLUDES_H

/* The headers of C and C++ compiles: a tree for each compile. */

#include "base/map.h"
#include "base/measure.h"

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
	int64_t self_ns;

	uint32_t process;  /* NONE for a profile that matches no process */
	uint32_t includer; /* an earlier include, or NONE for the main file */
	uint32_t line;     /* of the #include in its includer, or 0 */

	/*
	 * An include guard or #pragma once skipped it, so it took no time. If a
	 * compile has no such include, we assume that they were not recorded.
	 */
	bool skipped;

	/* Separates two compiles that have the same process, or none. */
	bool starts_compile;
};

/* Where a compile found the definition of a template. Strings are interned. */
struct template_place {
	const char *name;
	const char *place; /* FILE:LINE */
	uint32_t process;
};

#endif
