/*
 * Ninja appends a row to .ninja_log for each output of a step that ends:
 *
 *   start ms, end ms, the output's mtime, the output, a hash of the command
 *
 * Times count from the start of each build, and nothing marks where one begins.
 */

#include "base/hash.h"
#include "base/memory.h"
#include "import/importer.h"
#include "import/scan.h"

#include <ctype.h>

/* Smaller dates are seconds, or count from another year than 1970. */
#define EARLIEST_UNIX_NS (1000000000 * SECOND)
#define DATE_SLACK_NS (20 * MILLISECOND)

enum {
	OLDEST_VERSION = 4,
	/* From this one, an output is dated by the start of its command. */
	START_DATED_VERSION = 6,
	HASH_DIGITS = 16,
};

struct row {
	int64_t start_ns;
	int64_t end_ns;
	int64_t written_ns; /* or UNKNOWN */
	const char *output;
	uint64_t command;
};

struct state {
	int64_t version;
	VECTOR(struct row) rows;
	bool repeats; /* some output has several rows */

	/* The latest build: its first row, and each output's latest row. */
	size_t first;
	struct map outputs;
	/* Bounds on the Unix time at which it began, going by the outputs. */
	int64_t began_after_ns;
	int64_t began_by_ns;
};

static void begin_build(struct state *state)
{
	state->first = state->rows.count;
	state->began_after_ns = state->began_by_ns = UNKNOWN;
}

static int64_t earliest_beginning(const struct state *state,
                                  const struct row *row)
{
	bool start_dated = state->version >= START_DATED_VERSION;

	return measure_subtract(row->written_ns,
	                        start_dated ? row->start_ns : row->end_ns);
}

static bool is_of_next_build(const struct state *state, const struct row *row)
{
	if (state->rows.count == state->first)
		return false;

	int64_t last_end_ns = VECTOR_LAST(&state->rows)->end_ns;
	uint32_t twin = map_get(&state->outputs, (uintptr_t)row->output);
	if (row->end_ns < last_end_ns || (twin != NONE && twin >= state->first))
		return true;

	/* Only its date betrays a step that outlasts the whole build before. */
	int64_t later_ns = measure_subtract(earliest_beginning(state, row),
	                                    state->began_by_ns);
	return row->start_ns < last_end_ns && later_ns > DATE_SLACK_NS &&
	       later_ns > last_end_ns / 2;
}

static void add_row(struct state *state, const struct row *row)
{
	if (is_of_next_build(state, row))
		begin_build(state);

	uint64_t output = (uintptr_t)row->output;
	state->repeats |= map_get(&state->outputs, output) != NONE;
	map_put(&state->outputs, output, (uint32_t)state->rows.count);
	VECTOR_PUSH(&state->rows, *row);
	state->began_after_ns =
		MAX(state->began_after_ns, earliest_beginning(state, row));
	state->began_by_ns =
		MAX(state->began_by_ns,
	            measure_subtract(row->written_ns, row->start_ns));
}

/* A whole number that ends at a tab or, in a row without any, at a space. */
static bool scan_cell(struct bytes *at, enum scale scale, int64_t *value)
{
	struct bytes rest = *at, cell = *at;

	scan_blanks(&rest);
	if (!scan_past(&rest, bytes_hold(rest, "\t") ? "\t" : " ", &cell))
		rest.size = 0;
	cell = bytes_trim(cell);
	if (bytes_hold(cell, ".") ||
	    !(scale == AS_IS ? scan_number : scan_value)(&cell, scale, value) ||
	    cell.size > 0)
		return false;
	*at = rest;
	return true;
}

/* An output may hold spaces, and tabs may have become spaces. */
static bool split_output(struct bytes rest, struct bytes *output,
                         struct bytes *command)
{
	*command = bytes_trim(rest);
	if (scan_past(command, "\t", output))
		return true;

	size_t digits = 0;
	while (digits < rest.size &&
	       isxdigit((unsigned char)rest.data[rest.size - digits - 1]))
		digits++;
	*output = (struct bytes){ rest.data, rest.size - digits };
	*command = bytes_after(rest, output->size);
	return digits > 0 && bytes_end(*output, " ") &&
	       bytes_trim(*output).size > 0;
}

static enum line_kind read_row(struct state *state, struct profile *profile,
                               struct bytes *line)
{
	enum line_kind if_bad =
		bytes_hold(*line, "\t") && is_digit(line->data[0])
			? LINE_BAD
			: LINE_FOREIGN;
	struct bytes output, command;
	struct row row;

	if (!scan_cell(line, FROM_MILLISECONDS, &row.start_ns))
		return if_bad;

	struct bytes at_end = *line;
	if (!scan_cell(line, FROM_MILLISECONDS, &row.end_ns) ||
	    !scan_cell(line, AS_IS, &row.written_ns))
		return if_bad;
	if (row.end_ns < row.start_ns) {
		*line = at_end;
		return if_bad;
	}
	if (!split_output(*line, &output, &command)) {
		line->size = 0;
		return if_bad;
	}
	if (row.written_ns < EARLIEST_UNIX_NS)
		row.written_ns = UNKNOWN;
	row.output = profile_intern(profile, bytes_trim(output));
	row.command = hash_bytes(0, command.data, command.size);
	add_row(state, &row);
	return command.size == HASH_DIGITS ? LINE_WHOLE : LINE_TAKEN;
}

static enum line_kind read_line(void *context, struct profile *profile,
                                struct bytes *line)
{
	struct state *state = context;

	if (!scan_text(line, "# ninja log v"))
		return state->version ? read_row(state, profile, line)
		                      : LINE_FOREIGN;

	struct bytes rest = *line;
	if (!scan_integer(&rest, &state->version) ||
	    state->version < OLDEST_VERSION)
		return LINE_BAD;
	state->rows.count = 0;
	map_release(&state->outputs);
	begin_build(state);
	return LINE_WHOLE;
}

static int compare_ends(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	if (a->end_ns != b->end_ns)
		return COMPARE(a->end_ns, b->end_ns);
	return a->command != b->command ? COMPARE(a->command, b->command)
	                                : strcmp(a->output, b->output);
}

/* Whether the row's own date points to a build that began at this Unix time. */
static bool points_to(const struct state *state, const struct row *row,
                      int64_t began_ns)
{
	return measure_subtract(earliest_beginning(state, row), began_ns) >=
	       -DATE_SLACK_NS;
}

/*
 * Ninja and CMake sometimes rewrite the log, with one row for each output and
 * in no order. Then rows of the last build lie before its seeming beginning.
 */
static bool is_shuffled(const struct state *state, int64_t began_ns)
{
	const struct row *rows = state->rows.items;

	for (size_t i = 0; i < state->first && !state->repeats; i++) {
		if (rows[i].end_ns > 2 * DATE_SLACK_NS &&
		    rows[i].written_ns != rows[state->first].written_ns &&
		    points_to(state, &rows[i], began_ns))
			return true;
	}
	return false;
}

/* Leaves its rows, in order of their end. */
static void keep_last_build(struct state *state)
{
	struct row *rows = state->rows.items;
	int64_t began_ns = UNKNOWN;
	size_t count = 0;

	FOR_EACH (row, &state->rows)
		began_ns = MAX(began_ns, earliest_beginning(state, row));

	bool shuffled = is_shuffled(state, began_ns);
	for (size_t i = shuffled ? 0 : state->first; i < state->rows.count;
	     i++) {
		if (!shuffled || points_to(state, &rows[i], began_ns) ||
		    measure_subtract(rows[i].written_ns, began_ns) >
		            DATE_SLACK_NS)
			rows[count++] = rows[i];
	}
	state->rows.count = count;
	if (shuffled) {
		state->began_after_ns = began_ns;
		VECTOR_SORT(&state->rows, compare_ends);
	}
}

static bool is_same_step(const struct row *a, const struct row *b)
{
	return a->start_ns == b->start_ns && a->end_ns == b->end_ns &&
	       a->command == b->command;
}

/* A step is named after its first output, and has the others as arguments. */
static void add_steps(const struct state *state, struct run *run)
{
	const struct row *rows = state->rows.items;

	for (size_t first = 0, end = 0; first < state->rows.count;
	     first = end) {
		struct phase *phase = VECTOR_PUSH(&run->phases, blank_phase);

		while (end < state->rows.count &&
		       is_same_step(&rows[first], &rows[end]))
			end++;

		const char **others =
			ARENA_NEW(&run->arena, const char *, end - first);
		for (size_t i = first + 1; i < end; i++)
			others[i - first - 1] = rows[i].output;
		phase->name = phase->unit = rows[first].output;
		phase->args = others;
		phase->start_ns = rows[first].start_ns;
		phase->wall_ns = rows[first].end_ns - rows[first].start_ns;
	}
}

static int compare_starts(const void *left, const void *right)
{
	const struct phase *a = *(struct phase *const *)left;
	const struct phase *b = *(struct phase *const *)right;

	return a->start_ns != b->start_ns ? COMPARE(a->start_ns, b->start_ns)
	                                  : COMPARE(a, b);
}

static uint32_t add_lane(struct profile *profile)
{
	struct run *run = profile->run;
	uint32_t lane = profile_thread(profile, run->threads.count, UNKNOWN);

	run->threads.items[lane].name =
		pool_format(&run->strings, "job %u", lane + 1);
	return lane;
}

/* Gives steps that ran at once a thread each. They come in order of end. */
static void assign_lanes(struct profile *profile)
{
	struct run *run = profile->run;
	VECTOR(struct phase *) by_start = { 0 };
	VECTOR(uint32_t) idle = { 0 };
	const struct phase *ending = run->phases.items;

	FOR_EACH (phase, &run->phases)
		VECTOR_PUSH(&by_start, phase);
	VECTOR_SORT(&by_start, compare_starts);
	FOR_EACH (step, &by_start) {
		for (; ending->thread != NONE &&
		       ending->start_ns + ending->wall_ns <= (*step)->start_ns;
		     ending++)
			VECTOR_PUSH(&idle, ending->thread);
		(*step)->thread = idle.count > 0 ? idle.items[--idle.count]
		                                 : add_lane(profile);
	}
	VECTOR_RELEASE(&by_start);
	VECTOR_RELEASE(&idle);
}

static void finish(void *context, struct profile *profile)
{
	struct state *state = context;

	if (state->rows.count > 0) {
		keep_last_build(state);
		add_steps(state, profile->run);
		assign_lanes(profile);
		profile->run->wall_ns = VECTOR_LAST(&state->rows)->end_ns;
		profile->run->unix_ns = state->began_after_ns;
		run_note(profile->run,
		         "Only the last build in Ninja's log is shown.");
	}
	VECTOR_RELEASE(&state->rows);
	map_release(&state->outputs);
}

const struct log_format ninja_log_format = {
	.name = "Ninja's log",
	.tools = "ninja samu",
	.state_size = sizeof(struct state),
	.read = read_line,
	.finish = finish,
};
