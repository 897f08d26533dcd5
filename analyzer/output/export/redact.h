#ifndef PT_OUTPUT_EXPORT_REDACT_H
#define PT_OUTPUT_EXPORT_REDACT_H

#include "output/export/story.h"

/*
 * Makes a run fit for sharing. Arguments and working directories go, and in
 * what is left the usual home directories and `home`, which may be NULL, become
 * `~`. The names of hosts, programs, sources, outputs, phases and functions
 * stay. `story` may be a zeroed one.
 */
void redact(struct run *run, struct story *story, const char *home);

#endif
