#ifndef PT_OUTPUT_REPORT_PREDICTION_H
#define PT_OUTPUT_REPORT_PREDICTION_H

/* What `simulate` prints: a prediction, and what it assumes. */

#include "analysis/simulate/simulation.h"
#include "output/text/screen.h"

struct what_if {
	const struct run *run;
	const struct workload *workload;
	struct conditions conditions;
	const double *speedups; /* by role */
	int64_t memory_bytes;   /* that it had to fit, or UNKNOWN */
	struct prediction prediction;
};

void print_prediction(const struct screen *screen,
                      const struct what_if *what_if);
void write_prediction_json(FILE *out, const struct what_if *what_if);

#endif
