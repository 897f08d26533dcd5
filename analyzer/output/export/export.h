#ifndef PT_OUTPUT_EXPORT_EXPORT_H
#define PT_OUTPUT_EXPORT_EXPORT_H

/*
 * The formats of `phasetrace export`. To add one, define `const struct
 * export_format export_NAME`, and add X(NAME) to cli/export_formats.c.
 */

#include "model/run.h"

#include <stdio.h>

struct analysis;

struct export_job {
	FILE *out;
	const struct run *run;
	const struct analysis *analysis; /* only if the format needs it */
	int64_t min_duration_ns;
	size_t runs;       /* the run is the median of so many */
	size_t run_number; /* from 1, if all runs are exported */
	bool redacted;
};

struct export_format {
	const char *summary;       /* for --help */
	const char *extensions[4]; /* at most three; --help shows the first */
	void (*write)(
		const struct export_job *job); /* need not check for errors */
	bool every_run; /* call write() for each run, not just the median */
	bool needs_analysis;     /* fill in `job->analysis` */
	bool drops_short_phases; /* of a very large run */
	bool needs_starts; /* it cannot show a phase without a start time */
};

/* Whether something is long enough to be listed. */
static inline bool export_lists(const struct export_job *job, int64_t wall_ns)
{
	return !known(wall_ns) || wall_ns >= job->min_duration_ns;
}

/*
 * For each process, its nearest listed ancestor or NONE. Release with free().
 */
uint32_t *export_parents(const struct export_job *job);

/* Where a process ran, or NULL. Accepts NONE. */
const char *host_of(const struct run *run, uint32_t id);

/* Whether any process has a known CPU time. */
bool cpu_is_measured(const struct run *run);

#endif
