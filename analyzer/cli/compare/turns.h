#ifndef PT_CLI_COMPARE_TURNS_H
#define PT_CLI_COMPARE_TURNS_H

/*
 * Runs commands in turns, so that drift in the machine's speed falls on all of
 * them. A round is one run of each. The commands read nothing, and what they
 * print is shown only if they fail.
 */

#include "analysis/diff/sides.h"
#include "launch/series.h"
#include "model/classify/classify.h"

struct turn {
	struct series_plan plan; /* only its command and preparation */
	const char *trace;
	struct destination destination;
	struct series series;
};

/* Fill in the settings, and zero the rest. */
struct turns {
	int64_t warmups;
	int64_t rounds; /* or 0 to go on until the result is clear */
	const struct gate *gate;
	const struct role_rules *rules;
	bool quiet;
	bool survives_failure;     /* a command that fails only drops out */
	const char *temporary_dir; /* the commands' TMPDIR, or NULL */

	struct sides sides;       /* compared, after turns_run() */
	VECTOR(struct turn) list; /* one for each side */
	bool unsettled;           /* it stopped at MOST_ROUNDS */
	int interruption;         /* the signal that ended it, or 0 */
	struct pool strings;
};

/* Borrows its arguments. `prepare` is a shell command, or NULL. */
void turns_add(struct turns *turns, const char *name, const char *const *argv,
               const char *prepare, const char *trace);

/* Returns 0, or -1 with `err` filled. Either way the traces are kept. */
int turns_run(struct turns *turns, struct error *err);

/* After an interruption it does not return: we die of the same signal. */
void turns_finish(struct turns *turns);

#endif
