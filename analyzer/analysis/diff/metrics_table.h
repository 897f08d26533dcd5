#ifndef PT_ANALYSIS_DIFF_METRICS_TABLE_H
#define PT_ANALYSIS_DIFF_METRICS_TABLE_H

/* The totals of several runs, with a row per role, tool, unit and phase. */

#include "base/error.h"
#include "model/run.h"

enum row_kind {
	ROW_TOTAL,
	ROW_OVERALL, /* LINKER_WAIT_ROW and PEAK_MEMORY_ROW */
	ROW_ROLE,
	ROW_TOOL,
	ROW_UNIT,
	ROW_PHASE,
	ROW_KIND_COUNT,
};

#define LINKER_WAIT_ROW "linker wait" /* has only METRIC_WALL */
#define PEAK_MEMORY_ROW "peak memory" /* has only METRIC_RSS */

enum metric {
	METRIC_WALL,
	METRIC_CPU,
	METRIC_RSS,
	METRIC_COUNTER,
	METRIC_SELF, /* of roles, tools and phases */
	METRIC_COUNT,
};

/* One row in one run. */
struct metrics_cell {
	int64_t values[METRIC_COUNT];
	uint32_t run;
	uint32_t previous; /* the row's cell of an earlier run, or NONE */
};

struct metrics_row {
	enum row_kind kind;
	const char *name;
	uint32_t last_cell;
};

struct metrics_run {
	const char *source;
	const char *label; /* or NULL */
	int64_t unix_ns;   /* its start, or UNKNOWN */
	int64_t wall_ns;
	int64_t delay_ns; /* of that, starved by other work or stopped */
	double cores;     /* that it could use, or 0 */
	bool failed;      /* or was interrupted */
};

/* A zeroed table is empty. Its first row is the total. */
struct metrics_table {
	struct pool strings;
	struct map rows_by_name;
	VECTOR(struct metrics_row) rows;
	VECTOR(struct metrics_cell) cells;
	VECTOR(struct metrics_run) runs;
	const char *counter; /* that every run recorded, or NULL */
};

const char *row_kind_name(enum row_kind kind);

/* Borrows nothing from the run. */
void metrics_add(struct metrics_table *metrics, const struct run *run);

/* Returns the row's index, or NONE. */
uint32_t metrics_find(const struct metrics_table *metrics, enum row_kind kind,
                      const char *name);

/* Fills in one value for each run, or UNKNOWN if the run lacks the row. */
void metrics_values(const struct metrics_table *metrics,
                    const struct metrics_row *row, enum metric metric,
                    int64_t *values);

/*
 * Returns the metric that holds a counter. For NULL it returns wall time, or
 * CPU time if the runs have nothing else, as with GHC's timings.
 */
enum metric metrics_choose(const struct metrics_table *metrics,
                           const char *counter);

bool metrics_have_one_source(const struct metrics_table *metrics);
size_t metrics_failures(const struct metrics_table *metrics);

/* Fails unless `recorded`, the counter in `source` or NULL, is `asked`. */
int require_counter(const char *source, const char *recorded, const char *asked,
                    struct error *err);

void metrics_release(struct metrics_table *metrics);

#endif
