#ifndef PT_ANALYSIS_LEDGER_H
#define PT_ANALYSIS_LEDGER_H

/* The totals of several runs, side by side. It takes one run at a time. */

#include "base/error.h"
#include "model/run.h"

enum row_kind {
	ROW_TOTAL,
	ROW_ROLE,
	ROW_TOOL,
	ROW_UNIT,
	ROW_PHASE,
	ROW_KIND_COUNT,
};

enum metric {
	METRIC_WALL,
	METRIC_CPU,
	METRIC_RSS,
	METRIC_COUNTER,
	METRIC_COUNT,
};

/* One row in one run. */
struct ledger_cell {
	int64_t figures[METRIC_COUNT];
	uint32_t run;
	uint32_t previous; /* in its row */
};

struct ledger_row {
	enum row_kind kind;
	const char *name;
	uint32_t last_cell;
};

struct ledger_run {
	const char *source;
	int64_t unix_ns; /* its start, or UNKNOWN */
	bool failed;     /* or was interrupted */
};

/* A zeroed ledger is empty. Its first row is the total. */
struct ledger {
	struct pool strings;
	struct map rows_by_name;
	VECTOR(struct ledger_row) rows;
	VECTOR(struct ledger_cell) cells;
	VECTOR(struct ledger_run) runs;
	const char *counter; /* that every run recorded, or NULL */
};

const char *row_kind_name(enum row_kind kind);

/* Borrows nothing from the run. */
void ledger_add(struct ledger *ledger, const struct run *run);

/* Returns the row's index, or NONE. */
uint32_t ledger_find(const struct ledger *ledger, enum row_kind kind,
                     const char *name);

/* Fills in one value for each run: UNKNOWN where it lacks the row. */
void ledger_values(const struct ledger *ledger, const struct ledger_row *row,
                   enum metric metric, int64_t *values);

/*
 * The metric that holds a counter's counts. For NULL it is wall time, unless
 * the runs have only CPU time, as GHC's timings do.
 */
enum metric ledger_metric(const struct ledger *ledger, const char *counter);

bool ledger_has_one_source(const struct ledger *ledger);
size_t ledger_failures(const struct ledger *ledger);

/* Fails unless the counter that `source` recorded, or NULL, is the one asked
 * for. */
int require_counter(const char *source, const char *recorded, const char *asked,
                    struct error *err);

void ledger_release(struct ledger *ledger);

#endif
