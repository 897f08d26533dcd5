#ifndef PT_OUTPUT_EXPORT_REDACT_H
#define PT_OUTPUT_EXPORT_REDACT_H

/*
 * Makes runs fit for sharing. Arguments and working folders go, units and
 * threads get numbers for names, and home folders become `~` in what is left.
 * The names of hosts, programs, phases and functions stay.
 */

#include "base/buffer.h"
#include "output/export/story.h"

/* Start one as `{ .home = folder or NULL }`. A unit keeps its number in it. */
struct redactor {
	const char *home;
	struct map numbers; /* by the hash of a unit */
	struct buffer text;
	struct run *run;
};

/* `story` may be a zeroed one. */
void redact(struct redactor *redactor, struct run *run, struct story *story);

void redactor_release(struct redactor *redactor);

#endif
