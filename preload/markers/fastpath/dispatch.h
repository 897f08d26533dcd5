#ifndef PT_MARKERS_FASTPATH_DISPATCH_H
#define PT_MARKERS_FASTPATH_DISPATCH_H

/* A hooked function, and all who have hooked it. */

#include "markers/fastpath/callback.h"
#include "markers/fastpath/phase_stack.h"

#define NO_MARKER SIZE_MAX

struct object;

struct use {
	struct use *next;
	const struct hook *hook; /* NULL for a marker */
	size_t marker;           /* its index, or NO_MARKER */
	struct name name;        /* of its phase */
	uint64_t symbol;         /* a marker's: the hash of what it matched */
};

struct site {
	void *original; /* does what the function did */
	struct use *uses;
	const struct object *object;
	const char *unpatched; /* why its entry is as it was, or NULL */
	uint8_t *stub;         /* that PLT slots lead to instead */
	bool is_hooked;
	bool is_wrapper; /* the library's, for a function of libc */
};

/* Closes the calls that a longjmp to `target` is about to skip. */
void calls_abandon(struct thread *thread, uintptr_t from, uintptr_t target);

#endif
