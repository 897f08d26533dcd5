#ifndef PT_ANALYSIS_REDACT_H
#define PT_ANALYSIS_REDACT_H

/*
 * Makes a run safe to share. The copy starts out blank, and gets only the
 * fields that redact.c lists, so a field that is added to the model stays out
 * until somebody lists it.
 *
 * Times and sizes are kept, as are the names of hosts, programs, sources,
 * outputs, phases and functions. In these names, a home directory becomes `~`.
 * Arguments and working directories are not kept.
 */

#include "analysis/analysis.h"
#include "base/buffer.h"

struct redaction {
	struct run *copy; /* has the same ids as the run, and borrows from it */

	const char *home;
	const char *cwd;
	struct map units; /* by a unit's hash: a process that works on it */
	struct buffer text;
	struct buffer path;
};

/*
 * `home` is a home directory besides the usual ones, or NULL. Release the
 * result with redaction_release().
 */
struct redaction redact_run(const struct run *run, const char *home);

/* Accepts a zeroed redaction. */
void redaction_release(struct redaction *redaction);

/*
 * Returns the safe form of a unit's or tool's name. Any other name may quote a
 * command, and is replaced by the unit or tool of `process`, which may be NONE.
 */
const char *redact_name(const struct redaction *redaction, const char *name,
                        uint32_t process);

/*
 * Turns an analysis of the run, with its steps named, into one of the copy. We
 * cannot simply analyze the copy, because the graph is built from arguments.
 */
void redact_analysis(struct redaction *redaction, struct analysis *analysis);

#endif
