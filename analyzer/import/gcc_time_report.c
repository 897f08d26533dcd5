/*
 * gcc -ftime-report prints a table when a compiler ends. Its rows are, before
 * GCC 8, from GCC 8 and from GCC 15:
 *
 *   phase setup : 0.01 (9%) usr 0.00 (0%) sys 0.02 (9%) wall 13 kB (6%) ggc
 *
 *   phase setup : 0.01 (9%)     0.00 (0%)     0.02 (9%)      13k   (6%)
 *
 *   phase setup :                             0.02 (9%)      13k   (6%)
 *
 * The rows called `phase` divide the total among them, and so do the others.
 */

#include "import/importer.h"
#include "import/scan.h"

enum {
	MOST_TIMES = 3
};

struct state {
	size_t tables;
	size_t totals;
	size_t times; /* the columns of time that the header names */
};

struct row {
	int64_t user_ns;
	int64_t cpu_ns;
	int64_t wall_ns;
	int64_t allocated_bytes;
};

/* Passes over `( 62%)` and the column's name. */
static bool scan_share(struct bytes *at, const char *column)
{
	int64_t percent;

	if (scan_text(at, "(") &&
	    !(scan_signed(at, AS_IS, &percent) && scan_text(at, "% )")))
		return false;
	scan_text(at, column);
	return true;
}

static bool scan_memory(struct bytes *at, int64_t *bytes)
{
	int64_t amount;

	if (!scan_value(at, AS_IS, &amount))
		return false;

	int shift = scan_text(at, "k")   ? 10
	            : scan_text(at, "M") ? 20
	            : scan_text(at, "G") ? 30
	                                 : 0;
	scan_text(at, "B");
	if (amount > MEASURE_LIMIT >> shift)
		return false;
	*bytes = amount << shift;
	return scan_share(at, "ggc");
}

static bool scan_row(struct bytes *at, size_t times, struct row *row)
{
	int64_t system_ns;

	*row = (struct row){ UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN };
	if (times == MOST_TIMES) {
		if (!scan_value(at, FROM_SECONDS, &row->user_ns) ||
		    !scan_share(at, "usr") ||
		    !scan_value(at, FROM_SECONDS, &system_ns) ||
		    !scan_share(at, "sys"))
			return false;
		row->cpu_ns = MIN(row->user_ns + system_ns, MEASURE_LIMIT);
	}
	return scan_value(at, FROM_SECONDS, &row->wall_ns) &&
	       scan_share(at, "wall") &&
	       scan_memory(at, &row->allocated_bytes) && at->size == 0;
}

static void add_row(struct profile *profile, struct bytes name,
                    const struct row *row)
{
	/* These mark timers that run during others. */
	bool within_others = scan_text(&name, "|") || scan_text(&name, "`- ");
	struct phase *phase = profile_add_phase(profile, name);
	struct phase_detail *detail = profile_add_detail(profile, phase);

	phase->wall_ns = row->wall_ns;
	phase->overlaps = within_others || !bytes_start(name, "phase ");
	detail->user_ns = row->user_ns;
	detail->cpu_ns = row->cpu_ns;
	detail->allocated_bytes = row->allocated_bytes;
}

static bool read_header(struct state *state, struct bytes line)
{
	if (scan_text(&line, "Execution times (seconds)"))
		state->times = MOST_TIMES;
	else if (scan_text(&line, "Time variable") && bytes_hold(line, "wall"))
		state->times = bytes_hold(line, "usr") ? MOST_TIMES : 1;
	else
		return false;
	state->tables++;
	return true;
}

static enum line_kind read_total(struct state *state, struct run *run,
                                 struct bytes *line)
{
	struct row row;

	if (state->totals >= state->tables && run->phases.count == 0)
		return LINE_FOREIGN;
	if (!scan_row(line, state->times, &row))
		return state->totals < state->tables ? LINE_BAD : LINE_FOREIGN;
	state->totals++;
	run->wall_ns = row.wall_ns;
	run->cpu_ns = measure_add(run->cpu_ns, row.cpu_ns);
	return LINE_WHOLE;
}

static enum line_kind read_line(void *context, struct profile *profile,
                                struct bytes *line)
{
	struct state *state = context;
	struct bytes name;
	struct row row;

	if (read_header(state, *line))
		return LINE_WHOLE;
	if (!state->times)
		state->times = MOST_TIMES;
	if (scan_text(line, "TOTAL :"))
		return read_total(state, profile->run, line);

	const char *colon = memrchr(line->data, ':', line->size);
	if (!colon || !bytes_hold(*line, "%)"))
		return LINE_FOREIGN;
	name = (struct bytes){ line->data, (size_t)(colon - line->data) };
	*line = bytes_after(*line, name.size + 1);

	/* Others print percentages too, but pad no name to a column. */
	bool expected = state->totals < state->tables && bytes_end(name, " ");
	if (!scan_row(line, state->times, &row))
		return expected ? LINE_BAD : LINE_FOREIGN;
	add_row(profile, bytes_trim(name), &row);
	return LINE_WHOLE;
}

static void finish(void *context, struct profile *profile)
{
	const struct state *state = context;
	struct run *run = profile->run;

	run_note(run,
	         "gcc counts in steps of 10 ms. Its rows called \"phase\" add "
	         "up to the whole, and the others lie within them.");
	profile->origin.several = MAX(state->tables, state->totals) > 1;
	if (profile->origin.several)
		run->wall_ns = UNKNOWN;
	if (state->totals < MAX(state->tables, 1))
		profile_warn(profile,
		             "cut short: gcc's last row, TOTAL, is missing");
}

const struct log_format gcc_time_report_format = {
	.name = "gcc -ftime-report",
	.tools = "cc1* f951 lto1 gnat1 d21 go1",
	.state_size = sizeof(struct state),
	.read = read_line,
	.finish = finish,
};
