/*
 * Nothing in the log marks where a build begins. There are two kinds of clue.
 *
 * Order. Ninja appends rows as steps end, so within a build end times rise and
 * no output repeats. But `-t recompact` and `-t restat`, which CMake runs, and
 * ninja itself when the log is long, rewrite it with each output's latest row,
 * in no order. If an output repeats, the last build was appended after that.
 *
 * Dates. A row's date lies between the start and the end of its step, so it
 * bounds the time at which its build began. Version 5 takes the output's mtime,
 * usually near the end. Later versions take the start, except for `restat` and
 * `generator` rules and after `-t restat`. A date can also be outside its step:
 * version 5 gives an old one to an output that was left unchanged or copied
 * with its date, and `-t restat` a new one to an output that was touched since.
 */

#include "import/formats/ninja_builds.h"

#include "base/hash.h"
#include "base/text.h"
#include "import/formats/ninja_tail.h"

enum {
	MAX_REDATED_STEPS = 16
};

static bool is_manifest(const struct ninja_row *row)
{
	return text_starts(row->output, "build") && !strchr(row->output, '/') &&
	       (text_ends(row->output, ".ninja") ||
	        text_ends(row->output, ".ninja.stamp"));
}

static uint64_t step_key(const struct ninja_row *row)
{
	return hash_combine(hash_combine(row->command, (uint64_t)row->start_ns),
	                    (uint64_t)row->end_ns);
}

/*
 * Ninja regenerates its manifest before the build, and then restarts its clock.
 * That step is in no build, and CMake gives it a new date whenever it runs.
 */
static void drop_manifest_steps(struct ninja_log *log)
{
	struct map steps = { 0 };
	size_t count = 0;
	bool restarts = false;

	FOR_EACH (row, &log->rows) {
		if (is_manifest(row))
			map_put(&steps, step_key(row), true);
	}
	FOR_EACH (row, &log->rows) {
		if (map_get(&steps, step_key(row)) != NONE) {
			restarts = true;
			continue;
		}
		row->restarts_log = restarts;
		/* CMake's target that cleans is a build of its own. */
		restarts = text_equal(row->output, "clean");
		log->rows.items[count++] = *row;
	}
	if (count > 0)
		log->rows.count = count;
	map_release(&steps);
}

static void survey_rows(struct build_search *search)
{
	const struct ninja_row *rows = search->log->rows.items;
	struct map outputs = { 0 };

	search->first_start_ns = INT64_MAX;
	FOR_EACH (row, &search->log->rows) {
		uint32_t earlier = map_get(&outputs, (uintptr_t)row->output);

		row->ran_before = earlier != NONE;
		row->date_repeats = row->ran_before &&
		                    rows[earlier].date_ns == row->date_ns;
		map_put(&outputs, (uintptr_t)row->output,
		        (uint32_t)(row - rows));
		search->has_repeats |= row->ran_before;
		search->first_start_ns =
			MIN(search->first_start_ns, row->start_ns);
	}
	map_release(&outputs);
}

/* A step that waited for another cannot be the only one of its build. */
static bool is_redated(const struct build_search *search,
                       const struct ninja_row *step)
{
	bool waited = step->start_ns > search->first_start_ns + STARTUP_NS;

	FOR_EACH (row, &search->log->rows) {
		if (is_same_step(row, step) || !known(row->date_ns))
			continue;
		if (dates_agree(search->log, row, step))
			return false;
		waited |= row->end_ns <= step->start_ns &&
		          step->start_ns - row->end_ns <=
		                  HANDOVER_MS * MILLISECOND;
	}
	return waited && step->start_ns > search->first_start_ns + EXIT_NS;
}

/* Whether some build's rows are out of order. */
static bool is_shuffled(const struct ninja_log *log)
{
	const struct ninja_row *rows = log->rows.items;

	for (size_t i = 1; i < log->rows.count; i++) {
		if (rows[i - 1].end_ns > rows[i].end_ns + EXIT_NS &&
		    dates_agree(log, &rows[i - 1], &rows[i]))
			return true;
	}
	return false;
}

/* Whether the order says nothing, so that the tail is not the last build. */
static bool is_rewritten(const struct build_search *search)
{
	const struct ninja_log *log = search->log;
	const struct log_tail *tail = &search->tail;
	const struct ninja_row *rows = log->rows.items;
	int64_t first_date_ns = INT64_MAX;

	if (search->has_repeats)
		return false;
	if (!known(tail->began_after_ns))
		return is_shuffled(log);
	if (is_same_step(&rows[tail->first], VECTOR_LAST(&log->rows)) &&
	    is_redated(search, &rows[tail->first]))
		return true;
	for (size_t i = tail->first; i < log->rows.count; i++) {
		if (known(rows[i].date_ns) &&
		    !is_older(log, &rows[i], tail->began_after_ns))
			first_date_ns = MIN(first_date_ns, rows[i].date_ns);
	}
	for (size_t i = 0; i < tail->first; i++) {
		if (rows[i].date_ns >= first_date_ns ||
		    dates_agree(log, &rows[i], &rows[tail->first]))
			return true;
	}
	return tail->first_start_ns > search->first_start_ns + STARTUP_NS;
}

/* The row of the latest build that began before the limit, or NULL. */
static const struct ninja_row *latest_row(const struct ninja_log *log,
                                          int64_t limit_ns)
{
	const struct ninja_row *latest = NULL;

	FOR_EACH (row, &log->rows) {
		if (known(row->date_ns) && began_after(row) < limit_ns &&
		    (!latest || began_after(row) > began_after(latest)))
			latest = row;
	}
	return latest;
}

/* Returns when the last build began. */
static int64_t keep_by_date(struct build_search *search)
{
	struct ninja_log *log = search->log;
	const struct ninja_row *latest = latest_row(log, INT64_MAX);
	size_t count = 0;

	for (int i = 0; i < MAX_REDATED_STEPS && is_redated(search, latest);
	     i++) {
		const struct ninja_row *earlier =
			latest_row(log, began_after(latest));
		if (!earlier)
			break;
		if (is_older(log, earlier, began_after(latest)))
			search->doubt =
				"an output was changed after its step, which "
				"is shown but may be of an earlier build";
		latest = earlier;
	}

	int64_t began_ns = began_after(latest);
	FOR_EACH (row, &log->rows) {
		if (!known(row->date_ns) && !text_equal(row->output, "clean"))
			search->doubt = "it was rewritten in no order, so its "
					"steps without a date are left out";
		else if (known(row->date_ns) && !is_older(log, row, began_ns))
			log->rows.items[count++] = *row;
	}
	log->rows.count = count;
	return began_ns;
}

static int64_t keep_tail(struct build_search *search)
{
	struct ninja_log *log = search->log;

	log->rows.count -= search->tail.first;
	memmove(log->rows.items, log->rows.items + search->tail.first,
	        log->rows.count * sizeof *log->rows.items);
	return search->tail.began_after_ns;
}

static bool lacks_first_step(const struct build_search *search)
{
	FOR_EACH (row, &search->log->rows) {
		if (row->start_ns <= search->first_start_ns + STARTUP_NS)
			return false;
	}
	return true;
}

/* `earliest_ns` is a whole step too early if dates are the starts of steps. */
static int64_t likely_beginning(const struct ninja_log *log,
                                int64_t earliest_ns)
{
	int64_t latest_ns = INT64_MAX;

	if (!log->dates_at_start || !known(earliest_ns))
		return earliest_ns;
	FOR_EACH (row, &log->rows) {
		if (known(row->date_ns))
			latest_ns = MIN(latest_ns, began_by(row));
	}
	return latest_ns == INT64_MAX ? earliest_ns
	                              : MAX(earliest_ns, latest_ns);
}

struct ninja_build ninja_keep_last_build(struct ninja_log *log)
{
	struct build_search search = { .log = log };
	int64_t began_ns;

	drop_manifest_steps(log);
	survey_rows(&search);
	ninja_find_tail(&search);
	if (is_rewritten(&search)) {
		search.doubt = NULL;
		began_ns = keep_by_date(&search);
	} else {
		began_ns = keep_tail(&search);
	}
	if (lacks_first_step(&search))
		search.doubt =
			"the first steps of the last build seem to be missing";
	return (struct ninja_build){ likely_beginning(log, began_ns),
		                     search.doubt };
}
