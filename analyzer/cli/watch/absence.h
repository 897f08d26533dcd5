#ifndef PT_CLI_WATCH_ABSENCE_H
#define PT_CLI_WATCH_ABSENCE_H

/* Says why there is no build to watch. Both return -1 with `err` filled. */

#include "base/error.h"

/*
 * `file` is the trace that the user named, or NULL. `elsewhere` is the trace of
 * some other running build, or empty.
 */
int explain_absence(const char *file, const char *elsewhere, struct error *err);

/* For a launcher that is gone, and did not end its run. */
int explain_killed(const char *destination, struct error *err);

#endif
