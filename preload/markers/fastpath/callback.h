#ifndef PT_MARKERS_FASTPATH_CALLBACK_H
#define PT_MARKERS_FASTPATH_CALLBACK_H

/*
 * A hook runs our callbacks around a function of the program. Several hooks may
 * share a function. No hook fires inside a callback, and errno and all
 * registers are restored after it. So a callback may call whatever the hooked
 * function itself could call, in libc or in the program.
 */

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

/* Describes one hook. It must stay valid until the process exits. */
struct hook {
	const char *pattern; /* a symbol's name, or a glob */
	const char *phase; /* if not NULL, each call is a phase of this name */
	void (*enter)(struct call *call);
	/* Also runs, with NULL arguments and result, if an exception passes. */
	void (*leave)(struct call *call);
	/*
	 * Jump to the function after `enter`, so that it sees its true caller.
	 * Such a hook cannot have `phase` or `leave`.
	 */
	bool entry_only;
	bool frequent; /* see PHASE_FREQUENT */
	bool *fired;   /* if not NULL, each call sets it */
	/*
	 * Like `leave`, but only if the call returned and its `phase` is long
	 * enough for a record. `scratch` is that phase, to add arguments to.
	 */
	void (*describe)(struct call *call);
	/*
	 * For a function too hot for callbacks, such as GCC's
	 * execute_one_pass(pass). Each call that returns true is a phase, named
	 * after the first argument. The name is cached by address, so that
	 * object must never be freed.
	 */
	const char *(*name_of_argument)(const void *object);
};

#endif
