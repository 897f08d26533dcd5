#ifndef PT_MODEL_HINTS_H
#define PT_MODEL_HINTS_H

/*
 * Dependency hints: what we learn from files that the build left on disk. A
 * hint has either `input` or `metadata_ns`. load/tree/hints.c gathers them.
 */

#include <stddef.h>
#include <stdint.h>

struct hint {
	uint32_t process;
	/* How many threads rustc could keep busy after `metadata_ns`. */
	float parallelism;
	/* A file that the process's dependency file lists, or NULL. */
	const char *input;
	/* How long rustc took to write its .rmeta file, or UNKNOWN. */
	int64_t metadata_ns;
};

struct hint_span {
	const struct hint *items;
	size_t count;
};

struct run;

struct hint_span hints_of(const struct run *run, uint32_t process);

#endif
