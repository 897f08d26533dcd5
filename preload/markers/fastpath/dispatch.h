#ifndef PT_MARKERS_FASTPATH_DISPATCH_H
#define PT_MARKERS_FASTPATH_DISPATCH_H

/* A site is a hooked function. It has one use for each hook or marker on it. */

#include "markers/fastpath/callback.h"
#include "markers/fastpath/phase_stack.h"

#define NO_MARKER SIZE_MAX

struct object;

struct use {
	struct use *next;
	const struct hook *hook; /* NULL for a marker */
	size_t marker;           /* its index, or NO_MARKER */
	struct name name;        /* of its phase */
	uint64_t symbol;         /* hash of the name that a marker matched */
};

struct site {
	void *original; /* call this to run the function */
	struct use *uses;
	const struct object *object;
	const char *unpatched; /* why its entry is not patched, or NULL */
	uint8_t *stub;         /* the PLT slots' target, if unpatched */
	bool is_hooked;
	bool is_wrapper; /* one of libphasetrace.so's libc wrappers */
};

/* Closes the calls that a longjmp to `target` is about to skip. */
void calls_abandon(struct thread *thread, uintptr_t from, uintptr_t target);

#endif
