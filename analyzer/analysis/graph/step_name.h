#ifndef PT_ANALYSIS_GRAPH_STEP_NAME_H
#define PT_ANALYSIS_GRAPH_STEP_NAME_H

/* Calls a step what its user would: by its unit, its output or its command. */

#include "analysis/graph/steps.h"
#include "model/classify/file_refs.h"

struct step_name {
	const char *text; /* never NULL */
	enum role role;   /* of the process that the name comes from */
};

/* `scratch` may be reused, and holds the name unless the run does. */
struct step_name step_name_of(const struct run *run, const struct node *step,
                              struct mentions *scratch);

#endif
