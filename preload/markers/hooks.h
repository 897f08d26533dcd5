#ifndef PT_MARKERS_HOOKS_H
#define PT_MARKERS_HOOKS_H

/*
 * Runs our code around functions of the program. Several hooks may share a
 * function. Inside a callback no hook fires, and errno and all registers are
 * restored after it, so it may use libc and the program's own functions as far
 * as the hooked function could.
 */

#include "markers/symbols.h"

#include <stdbool.h>
#include <stdint.h>

struct hook;

/* One call of a hooked function. Changes reach the function or its caller. */
struct call {
	const struct hook *hook;
	uintptr_t *arguments;  /* in integer registers, in the ABI's order */
	void *stack_arguments; /* on entry: those in memory */
	uintptr_t *result;     /* on return: the first integer result */
	uintptr_t scratch; /* starts as 0, and is kept from enter to leave */
};

/* A row of a table, which must outlive the process. */
struct hook {
	const char *pattern; /* a symbol's name, or a glob */
	const char *phase; /* if not NULL, each call is a phase of this name */
	void (*enter)(struct call *call);
	/* Also runs, with NULL arguments and result, if an exception passes. */
	void (*leave)(struct call *call);
	/*
	 * Jump to the function after `enter`, so that it sees its true caller.
	 * Such a row has no phase and no leave.
	 */
	bool entry_only;
	bool frequent; /* see PHASE_FREQUENT */
	/*
	 * For a function that is called too often for callbacks, and runs the
	 * lasting object that is its one argument. Each call that returns true
	 * is a phase by that object's name, which is asked for once.
	 */
	const char *(*name_of_argument)(const void *object);
};

/*
 * Hooks every function that a row matches, in one pass over the loaded objects
 * whose file name matches the glob `objects` (NULL for all). Returns whether
 * each row, of at most 64, hooked something. Best called before the program has
 * threads.
 */
bool hooks_install(const char *objects, const struct hook *rows, size_t count);

/* Hooks one function that a search found. Returns NULL, or why it cannot. */
const char *hook_symbol(const struct symbol *symbol, const struct hook *row);

#endif
