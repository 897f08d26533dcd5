#ifndef PT_IMPORT_FORMATS_NINJA_BUILDS_H
#define PT_IMPORT_FORMATS_NINJA_BUILDS_H

/* Finds the last build among the rows of a .ninja_log. */

#include "base/measure.h"
#include "base/vector.h"

/* Dates up to this one, in 2096, can be added to times without overflow. */
#define LATEST_NINJA_DATE_NS (4000000000 * SECOND)

/* One output of a step. Its times count from the start of its own build. */
struct ninja_row {
	int64_t start_ns;
	int64_t end_ns;
	int64_t date_ns;    /* in Unix time, or UNKNOWN */
	const char *output; /* interned */
	uint64_t command;   /* a hash */
	uint32_t number;    /* its place in the file */

	/* Set by ninja_keep_last_build(). */
	bool ran_before;   /* an earlier row has the same output */
	bool date_repeats; /* and the same date */
	bool restarts_log; /* the row before it ended a build */
};

struct ninja_log {
	VECTOR(struct ninja_row) rows; /* in the order of the file */
	bool dates_at_start;           /* from version 6 */
	int64_t tick_ns;               /* how much too early a date can be */
};

struct ninja_build {
	int64_t unix_ns;   /* when it began, or UNKNOWN */
	const char *doubt; /* why the rows may be the wrong ones, or NULL */
};

/* Leaves only the last build's rows, in no order. The log must have a row. */
struct ninja_build ninja_keep_last_build(struct ninja_log *log);

static inline bool is_same_step(const struct ninja_row *a,
                                const struct ninja_row *b)
{
	return a->start_ns == b->start_ns && a->end_ns == b->end_ns &&
	       a->command == b->command;
}

#endif
