#ifndef PT_CLI_WATCH_FRAME_H
#define PT_CLI_WATCH_FRAME_H

#include "cli/watch/jobs.h"
#include "cli/watch/progress.h"
#include "cli/watch/recorder.h"
#include "output/text/screen.h"

/* All that is known of a running build. */
struct watched_build {
	struct recorder recorder;
	struct trace_tail tail;
	struct running_jobs jobs;
	struct build_progress progress;
};

/* Leaves out the youngest jobs, so as to fit in `lines`. */
void print_frame(const struct screen *screen, const struct watched_build *build,
                 size_t lines);

#endif
