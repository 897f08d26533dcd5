/* Goes backwards from the last row, until a row is of an earlier build. */

#include "import/formats/ninja_tail.h"

#include "base/text.h"

/* A compiler always writes its output, and is not a `restat` rule. */
static bool is_object(const struct ninja_row *row)
{
	return text_ends(row->output, ".o") || text_ends(row->output, ".obj");
}

static bool breaks_order(const struct ninja_log *log,
                         const struct ninja_row *row,
                         const struct ninja_row *next)
{
	return next->restarts_log ||
	       (row->end_ns > next->end_ns && !dates_agree(log, row, next));
}

/* Whether a step of the tail waited for this one, or for its job slot. */
static bool hands_over(const struct log_tail *tail, const struct ninja_row *row)
{
	for (int64_t ms = 0; ms <= HANDOVER_MS; ms++) {
		if (map_get(&tail->starts,
		            (uint64_t)(row->end_ns / MILLISECOND + ms)) != NONE)
			return true;
	}
	return tail->first_start_ns >= row->end_ns;
}

/* The step before this row's, if their order lets them be of one build. */
static const struct ninja_row *previous_step(const struct ninja_log *log,
                                             const struct ninja_row *row)
{
	for (const struct ninja_row *at = row; at > log->rows.items; at--) {
		if (breaks_order(log, at - 1, at))
			break;
		if (!is_same_step(at - 1, row))
			return at - 1;
	}
	return NULL;
}

/* Whether a row that is dated before the tail began is of its build even so. */
static bool has_stale_date(struct build_search *search,
                           const struct ninja_row *row)
{
	const struct ninja_log *log = search->log;

	if (log->dates_at_start || is_object(row))
		return false;

	const struct ninja_row *before = previous_step(log, row);
	if (before && known(before->date_ns)) {
		if (!is_older(log, before, search->tail.began_after_ns))
			return true;
		if (before->date_ns != row->date_ns &&
		    !is_older(log, before, began_after(row)) &&
		    !is_older(log, row, began_after(before)))
			return false;
	}
	if (row->date_repeats || hands_over(&search->tail, row))
		return true;
	if (row->ran_before)
		search->doubt = "a step with an old date is shown, but may be "
				"of the build before";
	return row->ran_before;
}

/*
 * A long step that is dated at its start says little about the earliest
 * beginning. Its build may have begun just after this row ended, or else the
 * step is a `restat` rule of this row's build.
 */
static bool ended_just_before(struct build_search *search,
                              const struct ninja_row *row)
{
	const struct log_tail *tail = &search->tail;
	const struct ninja_row *next = row + 1;
	int64_t slack_ns = EXIT_NS + (next->end_ns - next->start_ns) / 10;

	if (!search->log->dates_at_start || !known(tail->began_after_ns) ||
	    !is_older(search->log, row, tail->began_by_ns) ||
	    began_by(row) + row->end_ns >
	            tail->began_by_ns + search->log->tick_ns ||
	    hands_over(tail, row))
		return false;
	if (is_object(next) && search->has_repeats)
		return true;
	if (is_near(tail->began_after_ns, began_by(row), slack_ns) ||
	    is_near(tail->began_after_ns, began_after(row), slack_ns))
		return false;
	if (!is_object(next))
		search->doubt = "the build that seems to end just before the "
				"last one may be part of it";
	return true;
}

/* Judges the row just before the tail. */
static bool joins_tail(struct build_search *search, const struct ninja_row *row)
{
	const struct log_tail *tail = &search->tail;

	if (map_get(&tail->outputs, (uintptr_t)row->output) != NONE ||
	    breaks_order(search->log, row, row + 1))
		return false;
	/* The tail lacks a first step, so the clock was set or suspended. */
	if (is_same_step(row, row + 1) ||
	    tail->first_start_ns > search->first_start_ns + STARTUP_NS)
		return true;
	if (!known(row->date_ns)) {
		const struct ninja_row *before =
			previous_step(search->log, row);

		/* It goes with the step that it waited for. */
		return !before || before->end_ns > row->start_ns ||
		       !is_older(search->log, before, tail->began_after_ns) ||
		       hands_over(tail, row);
	}
	if (is_older(search->log, row, tail->began_after_ns))
		return has_stale_date(search, row);
	return !ended_just_before(search, row);
}

void ninja_find_tail(struct build_search *search)
{
	const struct ninja_row *rows = search->log->rows.items;
	struct log_tail *tail = &search->tail;

	*tail = (struct log_tail){ .first = search->log->rows.count,
		                   .began_after_ns = UNKNOWN,
		                   .began_by_ns = INT64_MAX,
		                   .first_start_ns = INT64_MAX };
	do {
		const struct ninja_row *row = &rows[--tail->first];

		tail->began_after_ns =
			MAX(tail->began_after_ns, began_after(row));
		tail->began_by_ns = MIN(tail->began_by_ns,
		                        known_or(began_by(row), INT64_MAX));
		tail->first_start_ns = MIN(tail->first_start_ns, row->start_ns);
		map_put(&tail->outputs, (uintptr_t)row->output, true);
		map_put(&tail->starts, (uint64_t)(row->start_ns / MILLISECOND),
		        true);
	} while (tail->first > 0 && joins_tail(search, &rows[tail->first - 1]));
	map_release(&tail->outputs);
	map_release(&tail->starts);
}
