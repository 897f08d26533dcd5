#ifndef PT_LOAD_MERGE_INPUT_H
#define PT_LOAD_MERGE_INPUT_H

/* A trace or a profile that has been merged into a run, and its clocks. */

#include "import/profile.h"
#include "model/merge.h"

/* How far two clocks of one machine may disagree. */
#define CLOCK_SLACK_NS (20 * MILLISECOND)

/* Its strings belong to the merged run. */
struct merge_input {
	struct run_part part;
	struct producer producer; /* of a profile */
	const char *path;
	const char *host;

	/* Its start on each clock, and on the merged run's time axis. */
	int64_t unix_ns;
	int64_t monotonic_ns;
	int64_t offset_ns;

	int64_t wall_ns;
	int64_t span_ns;    /* from its start to the end of its last item */
	int64_t written_ns; /* the file's date, or UNKNOWN */
	int cores;
	bool traced;
	bool launched;
	bool attached; /* under a process of some trace */
};

struct merge_inputs {
	VECTOR(struct merge_input) list;
};

/* Describes a run that is about to be merged. */
struct merge_input merge_input_of(const struct run *run);

/* The time from `trace`'s start to `profile`'s, or UNKNOWN. */
int64_t profile_start_in_trace(const struct merge_input *profile,
                               const struct merge_input *trace);

/*
 * Gives a profile's phases to a process of `trace`. They start when the
 * profile's clock says, if that is within the process, or else when it starts.
 */
void attach_profile(struct run *run, struct merge_input *profile,
                    const struct merge_input *trace, uint32_t process);

#endif
