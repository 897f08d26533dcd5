#ifndef PT_IMPORT_PROFILE_H
#define PT_IMPORT_PROFILE_H

/* What an importer fills in: a run that has phases but no processes. */

#include "io/input.h"
#include "model/run.h"

/*
 * What we know of the process that wrote a profile, so that we can find it in a
 * trace. The run owns the strings.
 */
struct producer {
	const char *tools;  /* globs, separated by spaces */
	const char *unit;   /* for phases that have no unit, or NULL */
	int32_t pid;        /* or 0 */
	bool named_by_file; /* if `unit` is NULL, use the file's name */
	bool several;       /* the profile covers several processes */
};

/* Start times count from the run's unix_ns or monotonic_ns, if known. */
struct profile {
	struct run *run;
	struct producer producer;
	const char *warning; /* names the file and what is missing; or NULL */
	const char *description; /* a sentence on what it holds, or NULL */
	const char *why_empty;   /* for an error, if it has no phase; or NULL */
	struct map threads;      /* the importer's key -> thread id */
};

/* Follows the file's name in every message about an unrecognized file. */
#define NO_PROFILE "not a trace, nor a profile of a known format"

struct profile profile_new(const char *source, const char *tools);

/* Frees the run too, unless it has been set to NULL. */
void profile_release(struct profile *profile);

const char *profile_intern(struct profile *profile, struct bytes text);

bool profile_is_empty(const struct profile *profile);

/* Appends a blank phase. The pointer is valid until the next one is added. */
struct phase *profile_add_phase(struct profile *profile, struct bytes name);

/* Allocates the phase's own detail, with every value UNKNOWN. */
struct phase_detail *profile_add_detail(struct profile *profile,
                                        struct phase *phase);

/* Returns the id of the thread with this key, which it adds if it is new. */
uint32_t profile_thread(struct profile *profile, uint64_t key, int64_t tid);

/*
 * Shifts start times so that the earliest is 0, and sets the run's wall time.
 * Returns the earliest start before the shift, or UNKNOWN if there is none.
 */
int64_t profile_rebase(struct profile *profile);

/* Says that the profile is incomplete. Keeps the first warning only. */
PRINTF_LIKE(2)
void profile_warn(struct profile *profile, const char *format, ...);

/* Warns that the input is truncated, and gives the current offset. */
void profile_warn_cut(struct profile *profile, const struct input *in);

#endif
