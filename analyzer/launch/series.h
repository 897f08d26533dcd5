#ifndef PT_LAUNCH_SERIES_H
#define PT_LAUNCH_SERIES_H

/* A command run once or many times, with all runs in one trace. */

#include "launch/launch.h"

/* Where a series stands, before one of its runs. */
struct series_progress {
	bool warming_up;
	int64_t number; /* from 1, among the warm-ups or the others */
	int64_t total;
	int64_t left_ns; /* an estimate, or UNKNOWN */
};

struct series_plan {
	const char *const *argv;
	const char *prepare; /* a shell command before each run, or NULL */
	int64_t warmups;     /* not traced */
	int64_t runs;
	void (*announce)(struct series_progress progress); /* or NULL */
	void (*after_run)(struct recording *recording);    /* or NULL */
};

/* What was running when a series ended. */
enum series_stage {
	STAGE_PREPARE,
	STAGE_WARMUP,
	STAGE_RUN,
	STAGE_INTERRUPTED, /* between two commands */
};

struct series {
	struct recording recording; /* open if `recorded` is not 0 */
	int64_t recorded;           /* runs, including a failed one */
	VECTOR(int64_t) wall_ns;    /* of those that succeeded */
	VECTOR(int64_t) cpu_ns;
	enum series_stage last_stage;
	struct outcome last;
};

/*
 * Goes on until a command fails or we are asked to end. Returns 0, or -1 with
 * `err` filled if the checked `destination` cannot be opened after all.
 */
int series_run(struct series *series, struct launcher *launcher,
               const struct series_plan *plan, struct destination *destination,
               struct error *err);

/*
 * One round of series_run(), for a caller that has taken over the signals and
 * zeroed the series: the preparation, then a run. A NULL `destination` makes
 * the run a warm-up.
 */
int series_step(struct series *series, struct launcher *launcher,
                const struct series_plan *plan, struct destination *destination,
                struct error *err);

/* False once a command has failed, or we were asked to end. */
bool series_is_sound(const struct series *series);

void series_release(struct series *series);

#endif
