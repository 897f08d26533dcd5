#ifndef PT_OUTPUT_EXPORT_EXPORT_H
#define PT_OUTPUT_EXPORT_EXPORT_H

/* The formats of `phasetrace export`. Write errors show on the stream. */

#include "model/run.h"

#include <stdio.h>

struct analysis;

struct export_job {
	FILE *out;
	const struct run *run;
	const struct analysis *analysis; /* only if the format needs it */
	int64_t min_duration_ns;
	size_t runs;       /* that the run was chosen from */
	size_t run_number; /* from 1, when the runs come one by one */
	bool redacted;
};

void export_json(const struct export_job *job);
void export_chrome(const struct export_job *job);
void export_folded(const struct export_job *job);
void export_html(const struct export_job *job);

/* Call it for each run in turn. */
void export_csv(const struct export_job *job);

/* Whether something is long enough to be listed. */
static inline bool export_lists(const struct export_job *job, int64_t wall_ns)
{
	return !known(wall_ns) || wall_ns >= job->min_duration_ns;
}

/* By process: its nearest ancestor that is listed, or NONE. Use free(). */
uint32_t *export_parents(const struct export_job *job);

/* Where a process ran, or NULL. Accepts NONE. */
const char *host_of(const struct run *run, uint32_t id);

/* Whether a curve of busy cores would have anything to go by. */
bool cpu_is_measured(const struct run *run);

#endif
