#ifndef PT_ANALYSIS_CAVEATS_H
#define PT_ANALYSIS_CAVEATS_H

/* Sentences that say what the trace could not see. */

#include "analysis/totals/coverage.h"

struct caveats {
	/* The share of CPU time attributed, and where the rest went. */
	const char *coverage;          /* NULL for a run that was not traced */
	VECTOR(const char *) warnings; /* the most serious first */
	bool complete;                 /* almost all CPU time was seen */
	struct pool text;
};

struct caveats caveats_of(const struct run *run,
                          const struct coverage *coverage);
void caveats_release(struct caveats *caveats);

#endif
