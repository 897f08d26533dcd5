#ifndef PT_OUTPUT_EXPORT_STORY_H
#define PT_OUTPUT_EXPORT_STORY_H

/* What the page shows that needs the arguments, which redaction removes. */

#include "analysis/findings/findings.h"
#include "analysis/totals/links.h"

struct story {
	struct step_graph graph;
	const char **names; /* by node; NULL but for steps */
	struct pool strings;
	struct critical_path path;
	struct links links;
	struct findings findings;
};

/* `hints` may be NULL. The result borrows from the run only. */
struct story story_of(const struct run *run, const struct hints *hints);

/* Accepts a zeroed one. */
void story_release(struct story *story);

#endif
