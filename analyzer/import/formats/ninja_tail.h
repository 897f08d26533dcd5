#ifndef PT_IMPORT_FORMATS_NINJA_TAIL_H
#define PT_IMPORT_FORMATS_NINJA_TAIL_H

/* Finds the build at the end of a log, if its rows are still in order. */

#include "base/macros.h"
#include "base/map.h"
#include "import/formats/ninja_builds.h"

/* How much longer than usual ninja may take to start its first step. */
#define STARTUP_NS (5 * SECOND)

/* How long a command may go on after it has written its output. */
#define EXIT_NS (50 * MILLISECOND)

enum {
	/* Ninja starts the next step within so many milliseconds of an end. */
	HANDOVER_MS = 5
};

/* The rows from `first` to the end of the log, which are of one build. */
struct log_tail {
	size_t first;
	int64_t began_after_ns; /* or UNKNOWN */
	int64_t began_by_ns;    /* if every step is dated at its start */
	int64_t first_start_ns;
	struct map outputs;
	struct map starts; /* in milliseconds */
};

struct build_search {
	struct ninja_log *log;
	struct log_tail tail;
	int64_t first_start_ns; /* in the whole log */
	bool has_repeats;
	const char *doubt;
};

/* Fills in `search->tail`, and may set `search->doubt`. */
void ninja_find_tail(struct build_search *search);

/* The earliest and the latest time at which the row's build can have begun. */
static inline int64_t began_after(const struct ninja_row *row)
{
	return measure_subtract(row->date_ns, row->end_ns);
}

static inline int64_t began_by(const struct ninja_row *row)
{
	return measure_subtract(row->date_ns, row->start_ns);
}

static inline bool is_near(int64_t a_ns, int64_t b_ns, int64_t slack_ns)
{
	return known(a_ns) && known(b_ns) && llabs(a_ns - b_ns) <= slack_ns;
}

static inline bool is_older(const struct ninja_log *log,
                            const struct ninja_row *row, int64_t began_ns)
{
	return known(row->date_ns) && began_by(row) + log->tick_ns < began_ns;
}

/* Whether the dates of two rows point to the very same beginning. */
static inline bool dates_agree(const struct ninja_log *log,
                               const struct ninja_row *a,
                               const struct ninja_row *b)
{
	return MAX(a->end_ns, b->end_ns) > 2 * log->tick_ns &&
	       (is_near(began_after(a), began_after(b), log->tick_ns) ||
	        is_near(began_by(a), began_by(b), log->tick_ns));
}

#endif
