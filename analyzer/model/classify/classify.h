#ifndef PT_MODEL_CLASSIFY_CLASSIFY_H
#define PT_MODEL_CLASSIFY_CLASSIFY_H

#include "model/run.h"

/*
 * A role that the user gave with --role. It overrides the table of tools and
 * earlier rules, but does not apply to probes.
 */
struct role_rule {
	const char *glob;
	enum role role;
};

struct role_rules {
	VECTOR(struct role_rule) list;
};

/*
 * Gives each process that has no tool yet its tool, role and unit. Afterwards
 * no tool is NULL. `rules` may be NULL.
 */
void classify_run(struct run *run, const struct role_rules *rules);

#endif
