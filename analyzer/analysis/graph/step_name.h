#ifndef PT_ANALYSIS_GRAPH_STEP_NAME_H
#define PT_ANALYSIS_GRAPH_STEP_NAME_H

/* Names a step by its unit, or else its output file, or else its command. */

#include "analysis/graph/steps.h"
#include "model/classify/file_refs.h"

struct step_name {
	const char *text; /* never NULL */
	enum role role;   /* of the process that the name comes from */
};

/* The name points into the run or into `scratch`, until that is reused. */
struct step_name step_name_of(const struct run *run, const struct node *step,
                              struct file_refs *scratch);

#endif
