#ifndef PT_ANALYSIS_FINDINGS_RULE_H
#define PT_ANALYSIS_FINDINGS_RULE_H

/*
 * A rule looks for one kind of finding, and writes its sentences. To add one,
 * define `const struct rule rule_NAME` in rules/NAME.c, and add X(NAME) to the
 * table in findings.c. The outputs need no change.
 */

#include "analysis/analysis.h"
#include "analysis/simulate/simulation.h"
#include "base/numbers.h"

/* What a rule is given to work with, and where its findings go. */
struct finder {
	const struct run *run;
	const struct rule *rule;           /* the one that is running */
	const struct redaction *redaction; /* or NULL */
	int64_t min_stake_ns;              /* less is not worth reporting */
	int64_t min_saving_ns;             /* unless this much is predicted */
	/* By process: its weighted time plus that of its descendants. */
	int64_t *subtree_ns;
	/* Filled when saving.h is first asked for a saving. */
	struct workload workload;
	int64_t replayed_ns;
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

/* The same for one step. Several may overlap, so they get "6.00 s in all". */
const char *time_of_steps(struct finder *finder, int64_t ns, int64_t steps);

/* "lua and 2 more", or just the name if there are no others. */
const char *and_more(struct finder *finder, const char *name, int64_t others);

/*
 * The name of a file, unit or tool: escaped, shortened and, if need be,
 * redacted. A name that is not safe to share becomes that of `process`.
 */
const char *quote_name(struct finder *finder, const char *name,
                       uint32_t process);

/* The same for a process's command, and for what a link writes. */
const char *quote_command(struct finder *finder, uint32_t process);

/* `path` is that of one of the run's includes. */
const char *quote_header(struct finder *finder, const char *path);
const char *quote_link(struct finder *finder, const struct link *link);

/* Questions that several rules ask. */

/* Whether an earlier finding gave a fix for the step that `process` is in. */
bool is_explained(const struct finder *finder, const struct analysis *analysis,
                  uint32_t process);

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
 * Whether the build had several cores, and nothing kept it from them. Ask this
 * or has_idle_cores() before advising more parallel work.
 */
bool could_use_more_cores(const struct analysis *analysis);

/* The same, for a build of several steps that left a quarter of them idle. */
bool has_idle_cores(const struct analysis *analysis);

/* The CPU time, divided by the cores that the build could use. */
int64_t shortest_on_all_cores(const struct analysis *analysis);

/* CPU time over wall time. */
double busy_cores(const struct analysis *analysis);

#endif
