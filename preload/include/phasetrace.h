/*
 * Tells phasetrace what a program is doing. Include this file in C or C++ and
 * call the functions: there is nothing to link, and without phasetrace they do
 * nothing. Other languages can look up the same five names with dlsym.
 *
 * Phases nest, and belong to the thread that begins them. Strings are copied.
 * errno is left as it was.
 */

#ifndef PHASETRACE_H
#define PHASETRACE_H

#include <errno.h>
#include <stddef.h>

#if defined __linux__ && defined __GNUC__

/* What follows, up to the five functions, is no part of the interface. */
#pragma GCC system_header

#include <dlfcn.h>

/* Weak, since older C libraries keep these in a library of their own. */
static __typeof__(dlsym) phasetrace_dlsym_ __attribute__((weakref("dlsym")));
static __typeof__(dlerror) phasetrace_dlerror_
	__attribute__((weakref("dlerror")));

/*
 * Most linkers bind a weak reference to null for good in a program that is not
 * PIE, so each function is looked up once. `*cache` points to itself if absent.
 */
static __inline__ void *phasetrace_find_(void **cache, const char *name)
{
	void *function = __atomic_load_n(cache, __ATOMIC_RELAXED);

	if (!function) {
		int saved_errno = errno;

		if (&phasetrace_dlsym_ && &phasetrace_dlerror_) {
			function = phasetrace_dlsym_(NULL, name);
			if (!function)
				phasetrace_dlerror_();
		}
		function = function ? function : cache;
		__atomic_store_n(cache, function, __ATOMIC_RELAXED);
		errno = saved_errno;
	}
	return function == cache ? NULL : function;
}

#define PHASETRACE_CALL_(name, arguments)                                      \
	do {                                                                   \
		static void *cache;                                            \
		void *function = phasetrace_find_(&cache, #name);              \
		if (function)                                                  \
			((__typeof__(&name))function) arguments;               \
	} while (0)

#else
#define PHASETRACE_CALL_(name, arguments) ((void)0)
#endif

/* Begins a phase with `count` arguments, such as what it works on. */
static __inline__ void phasetrace_begin_with(const char *name, size_t count,
                                             const char *const *args)
{
	PHASETRACE_CALL_(phasetrace_begin_with, (name, count, args));
}

static __inline__ void phasetrace_begin(const char *name)
{
	PHASETRACE_CALL_(phasetrace_begin, (name));
}

/* Ends the last phase that this thread began and has not ended. */
static __inline__ void phasetrace_end(void)
{
	PHASETRACE_CALL_(phasetrace_end, ());
}

/* Call both on one thread, around a collection that pauses the program. */
static __inline__ void phasetrace_gc_begin(void)
{
	PHASETRACE_CALL_(phasetrace_gc_begin, ());
}

static __inline__ void phasetrace_gc_end(void)
{
	PHASETRACE_CALL_(phasetrace_gc_end, ());
}

#undef PHASETRACE_CALL_

#endif
