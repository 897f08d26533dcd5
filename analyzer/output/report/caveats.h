#ifndef PT_OUTPUT_REPORT_CAVEATS_H
#define PT_OUTPUT_REPORT_CAVEATS_H

/* What was not seen, in sentences. */

#include "analysis/totals/coverage.h"

struct caveats {
	/* The share of CPU time attributed, and where the rest went. */
	const char *coverage;          /* NULL for a run that was not traced */
	VECTOR(const char *) warnings; /* the gravest first */
	bool complete;                 /* next to nothing is missing */
	struct pool text;
};

struct caveats caveats_of(const struct run *run,
                          const struct coverage *coverage);
void caveats_release(struct caveats *caveats);

#endif
