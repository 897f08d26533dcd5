#ifndef PT_IMPORT_PROFILE_H
#define PT_IMPORT_PROFILE_H

/* What an importer fills: a run without processes, and hints of its source. */

#include "io/input.h"
#include "model/run.h"

/* What may tie a profile to a process in a trace. Strings live in the run. */
struct origin {
	const char *tools;  /* globs of those that write it, between spaces */
	const char *unit;   /* of the phases that name none, or NULL */
	int32_t pid;        /* or 0 */
	bool named_by_file; /* without a unit, the file's name will do */
	bool several;       /* it tells of more than one process */
};

/*
 * The run's unix_ns or monotonic_ns, if known, is the moment from which its
 * start times count.
 */
struct profile {
	struct run *run;
	struct origin origin;
	const char *warning; /* names the file and what is missing; or NULL */
	const char *census;  /* a sentence on what it holds, or NULL */
	struct map threads;  /* by the importer's own key */
};

/* How every message about a file that is no profile goes on, after its name. */
#define NO_PROFILE "not a trace, nor a profile of a known format"

struct profile profile_new(const char *source, const char *tools);

/* Frees the run too, unless it has been set to NULL. */
void profile_release(struct profile *profile);

const char *profile_intern(struct profile *profile, struct bytes text);

bool profile_is_empty(const struct profile *profile);

/* Appends a blank phase, which stays in place until the next. */
struct phase *profile_add_phase(struct profile *profile, struct bytes name);

/* Gives the phase values of its own, all UNKNOWN. */
struct phase_detail *profile_add_detail(struct profile *profile,
                                        struct phase *phase);

/* Returns the id of the thread with this key, having added it if it was new. */
uint32_t profile_thread(struct profile *profile, uint64_t key, int64_t tid);

/*
 * Makes start times count from the earliest, and sets the wall time to their
 * span. Returns what the earliest was, or UNKNOWN if there is none.
 */
int64_t profile_rebase(struct profile *profile);

/* Says that the profile is incomplete. Keeps the first warning only. */
PRINTF_LIKE(2)
void profile_warn(struct profile *profile, const char *format, ...);

/* Warns that the input ended too early, where it now stands. */
void profile_warn_cut(struct profile *profile, const struct input *in);

#endif
