#ifndef PT_ANALYSIS_FINDINGS_RULE_H
#define PT_ANALYSIS_FINDINGS_RULE_H

/*
 * A rule looks for one kind of finding, and writes its sentences. To add one,
 * define `const struct rule rule_NAME` in rules/NAME.c, and add X(NAME) to the
 * table in findings.c. The outputs need no change.
 */

#include "analysis/analysis.h"
#include "base/numbers.h"

/* What a rule is given to work with, and where its findings go. */
struct finder {
	const struct run *run;
	const struct rule *rule;           /* the one that is running */
	const struct redaction *redaction; /* or NULL */
	int64_t min_stake_ns;              /* less is not worth reporting */
	/* By process: its weighted time plus that of its descendants. */
	int64_t *subtree_ns;
	struct findings found;
};

struct rule {
	const char *kind;
	/* Calls add_finding() for each. The analysis lacks only `findings`. */
	void (*find)(struct finder *finder, const struct analysis *analysis);
	/*
	 * Set this if all text from the build goes through quote_name() or
	 * quote_command(). `export --redact` leaves out the other rules.
	 */
	bool safe_to_share;
};

/* A finding of the running rule, with no subject, process, fix or saving. */
struct finding new_finding(const struct finder *finder, int64_t stake_ns);

/* Keeps the finding, unless it is not urgent and too little is at stake. */
void add_finding(struct finder *finder, struct finding finding);

/*
 * Text for sentences. The results live as long as the findings. A sentence
 * should fit two lines of 80 columns.
 */
#define SENTENCE(finder, ...) pool_format(&(finder)->found.strings, __VA_ARGS__)

/* "6.00 s (60% of the build)" */
const char *time_and_share(struct finder *finder, int64_t ns);

/*
 * The name of a file, unit or tool: escaped, shortened and, if need be,
 * redacted. A name that is not safe to share becomes that of `process`.
 */
const char *quote_name(struct finder *finder, const char *name,
                       uint32_t process);

/* The same for a process's command, and for what a link writes. */
const char *quote_command(struct finder *finder, uint32_t process);
const char *quote_link(struct finder *finder, const struct link *link);

/* Questions that several rules ask. */

/* The longest step of the critical path, or NULL if the path is empty. */
const struct path_step *longest_step(const struct analysis *analysis);

/* Whether make, ninja or another known build tool launched steps. */
bool has_build_tool(const struct analysis *analysis);

/* Whether other work on the machine cost the build much time. */
bool is_starved(const struct analysis *analysis);

/*
 * Whether starvation or a stop made a process and its descendants much slower.
 * A rule must not blame such a step for its wall time.
 */
bool was_held_up(const struct analysis *analysis, uint32_t process);

/*
 * Whether a build of several steps left idle a quarter of the cores that it
 * could have used. Ask this before advising more parallel work.
 */
bool has_idle_cores(const struct analysis *analysis);

/* The CPU time, divided by the cores that the build could use. */
int64_t shortest_on_all_cores(const struct analysis *analysis);

/* CPU time over wall time. */
double busy_cores(const struct analysis *analysis);

#endif
