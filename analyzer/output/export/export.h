#ifndef PT_OUTPUT_EXPORT_EXPORT_H
#define PT_OUTPUT_EXPORT_EXPORT_H

/* The formats of `phasetrace export`. Write errors show on the stream. */

#include "model/run.h"

#include <stdio.h>

struct export_job {
	FILE *out;
	const struct run *run;
	int64_t min_duration_ns; /* what is shorter is not listed */
	size_t runs;             /* that it was chosen from */
	size_t run_number;       /* from 1, when the runs come one by one */
};

void export_json(const struct export_job *job);

#endif
