#ifndef PT_LAUNCH_LAUNCH_H
#define PT_LAUNCH_LAUNCH_H

/*
 * Runs commands as `env` would: they inherit this process's signal state,
 * descriptors, limits, group and terminal as they were when it started.
 */

#include "launch/environment.h"
#include "launch/library.h"
#include "launch/signals.h"
#include "launch/trace_file/recording.h"

struct launcher {
	struct library library;
	struct environment environment; /* of traced commands */
	struct signals signals;
	const char *label; /* of the runs to come, or NULL */
};

struct outcome {
	int start_error; /* the errno of a command that could not be started */
	bool own_error;  /* that errno is not the command's fault */
	int status;      /* as from waitpid */
	int64_t wall_ns;
	int64_t cpu_ns; /* of a traced run */
};

/*
 * Call it before opening any file, so that none takes the number of a standard
 * stream that is closed. Returns 0, or -1 with `err` filled.
 */
int launcher_open(struct launcher *launcher, struct error *err);

/* Runs a command without tracing. Call signals_take_over() first. */
struct outcome launch_untraced(struct launcher *launcher,
                               const char *const *argv);

/* Also records it as one run. Commits the destination once it has started. */
struct outcome launch_traced(struct launcher *launcher, const char *const *argv,
                             struct recording *recording);

#endif
