#ifndef PT_ANALYSIS_ANALYSIS_H
#define PT_ANALYSIS_ANALYSIS_H

/*
 * Everything that we work out about one run. The text report, its JSON and the
 * HTML page all print this one result, so they cannot disagree.
 */

#include "analysis/caveats.h"
#include "analysis/code/code.h"
#include "analysis/findings/findings.h"
#include "analysis/graph/directories.h"
#include "analysis/rebuilds/rebuilds.h"
#include "analysis/totals/delays.h"
#include "analysis/totals/failures.h"
#include "analysis/totals/memory_use.h"
#include "analysis/totals/slowest.h"
#include "analysis/totals/totals.h"

/* Processes that SIGKILL ended, as the out-of-memory killer does. */
struct kills {
	size_t count;
	uint32_t first;         /* a process, or NONE */
	struct holders running; /* just before the first kill */
};

struct analysis {
	const struct run *run;
	size_t runs; /* the run is the median of so many */

	/* Filled by analyze_totals(). */
	int64_t cpu_ns;   /* see run_cpu_ns() */
	int64_t gc_ns;    /* or UNKNOWN */
	int64_t alone_ns; /* during which exactly one process was working */
	struct times times;
	struct totals roles;
	struct failures failures;
	struct coverage coverage;
	struct caveats caveats;
	struct delays delays;

	/* Filled by analyze() and analysis_add_code(). */
	struct code_costs code;

	/* Filled only by analyze(). */
	struct links links;
	struct slowest slowest; /* enough for a screen, without duplicates */
	struct memory_use memory;
	struct kills kills;
	struct step_graph graph;
	struct critical_path path;
	struct observed observed;
	struct rebuilds rebuilds;
	struct findings findings;

	/* Filled only by analysis_add_directories(). */
	struct directories directories;

	/* Filled only by analysis_name_steps(). By node; NULL if not a step. */
	const char **step_names;

	struct pool strings;
};

/* The result borrows the run. Release it with analysis_release(). */
struct analysis analyze(const struct run *run, size_t runs);

/* The cheap part of analyze(), for views that need no graph of steps. */
struct analysis analyze_totals(const struct run *run, size_t runs);

/* Adds the headers, templates and functions to analyze_totals(). */
void analysis_add_code(struct analysis *analysis);

/* Adds the totals by directory to analyze(). */
void analysis_add_directories(struct analysis *analysis);

/* Names every step. analyze() names only those on the critical path. */
void analysis_name_steps(struct analysis *analysis);

/* Accepts a zeroed analysis. */
void analysis_release(struct analysis *analysis);

#endif
