/*
 * Ninja appends a row to .ninja_log for each output of a step that ends:
 *
 *   start ms, end ms, the output's mtime, the output, a hash of the command
 *
 * Times count from the start of each build, and nothing marks where one begins.
 * We show only the last build. A row starts a new build if its end time goes
 * backwards, if its output repeats, or if its mtime is too late for this build.
 */

#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "import/importer.h"
#include "import/scan.h"

#include <ctype.h>

/* A smaller mtime is in seconds, or does not count from 1970. */
#define EARLIEST_UNIX_NS (1000000000 * SECOND)
#define MTIME_SLACK_NS (20 * MILLISECOND)

enum {
	OLDEST_VERSION = 4,
	/* From this version on, the mtime is when the command started. */
	MTIME_IS_START_VERSION = 6,
	HASH_DIGITS = 16,
};

struct ninja_row {
	int64_t start_ns;
	int64_t end_ns;
	int64_t mtime_ns; /* or UNKNOWN */
	const char *output;
	uint64_t command;
};

struct ninja_parser {
	int64_t version;
	VECTOR(struct ninja_row) rows;
	bool has_duplicates; /* some output has several rows */

	/* The latest build: its first row, and each output's latest row. */
	size_t first;
	struct map outputs;
	/* Bounds on the Unix time at which it began, from the mtimes. */
	int64_t began_after_ns;
	int64_t began_by_ns;
};

static void begin_build(struct ninja_parser *parser)
{
	parser->first = parser->rows.count;
	parser->began_after_ns = parser->began_by_ns = UNKNOWN;
}

static int64_t implied_build_start(const struct ninja_parser *parser,
                                   const struct ninja_row *row)
{
	bool mtime_is_start = parser->version >= MTIME_IS_START_VERSION;

	return measure_subtract(row->mtime_ns,
	                        mtime_is_start ? row->start_ns : row->end_ns);
}

static bool starts_new_build(const struct ninja_parser *parser,
                             const struct ninja_row *row)
{
	if (parser->rows.count == parser->first)
		return false;

	int64_t last_end_ns = VECTOR_LAST(&parser->rows)->end_ns;
	uint32_t same_output =
		map_get(&parser->outputs, (uintptr_t)row->output);
	if (row->end_ns < last_end_ns ||
	    (same_output != NONE && same_output >= parser->first))
		return true;

	/*
	 * If a new build's first step takes longer than the whole previous
	 * build, only its mtime shows that the build is new.
	 */
	int64_t later_ns = measure_subtract(implied_build_start(parser, row),
	                                    parser->began_by_ns);
	return row->start_ns < last_end_ns && later_ns > MTIME_SLACK_NS &&
	       later_ns > last_end_ns / 2;
}

static void add_row(struct ninja_parser *parser, const struct ninja_row *row)
{
	if (starts_new_build(parser, row))
		begin_build(parser);

	uint64_t output = (uintptr_t)row->output;
	parser->has_duplicates |= map_get(&parser->outputs, output) != NONE;
	map_put(&parser->outputs, output, (uint32_t)parser->rows.count);
	VECTOR_PUSH(&parser->rows, *row);
	parser->began_after_ns =
		MAX(parser->began_after_ns, implied_build_start(parser, row));
	parser->began_by_ns =
		MAX(parser->began_by_ns,
	            measure_subtract(row->mtime_ns, row->start_ns));
}

/* A whole number that ends at a tab or, in a row without any, at a space. */
static bool scan_cell(struct bytes *at, enum scale scale, int64_t *value)
{
	struct bytes rest = *at, cell = *at;

	scan_blanks(&rest);
	if (!scan_past(&rest, bytes_contain(rest, "\t") ? "\t" : " ", &cell))
		rest.size = 0;
	cell = bytes_trim(cell);
	if (bytes_contain(cell, ".") ||
	    !(scale == AS_IS ? scan_number : scan_unsigned)(&cell, scale,
	                                                    value) ||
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

static enum line_kind read_row(struct ninja_parser *parser,
                               struct profile *profile, struct bytes *line)
{
	enum line_kind if_bad =
		bytes_contain(*line, "\t") && is_digit(line->data[0])
			? LINE_MALFORMED
			: LINE_UNRECOGNIZED;
	struct bytes output, command;
	struct ninja_row row;

	if (!scan_cell(line, FROM_MILLISECONDS, &row.start_ns))
		return if_bad;

	struct bytes at_end = *line;
	if (!scan_cell(line, FROM_MILLISECONDS, &row.end_ns) ||
	    !scan_cell(line, AS_IS, &row.mtime_ns))
		return if_bad;
	if (row.end_ns < row.start_ns) {
		*line = at_end;
		return if_bad;
	}
	if (!split_output(*line, &output, &command)) {
		line->size = 0;
		return if_bad;
	}
	if (row.mtime_ns < EARLIEST_UNIX_NS)
		row.mtime_ns = UNKNOWN;
	row.output = profile_intern(profile, bytes_trim(output));
	row.command = hash_bytes(0, command.data, command.size);
	add_row(parser, &row);
	return command.size == HASH_DIGITS ? LINE_COMPLETE : LINE_PARSED;
}

static enum line_kind read_line(void *context, struct profile *profile,
                                struct bytes *line)
{
	struct ninja_parser *parser = context;

	if (!scan_text(line, "# ninja log v"))
		return parser->version ? read_row(parser, profile, line)
		                       : LINE_UNRECOGNIZED;

	struct bytes rest = *line;
	if (!scan_integer(&rest, &parser->version) ||
	    parser->version < OLDEST_VERSION)
		return LINE_MALFORMED;
	parser->rows.count = 0;
	map_release(&parser->outputs);
	begin_build(parser);
	return LINE_COMPLETE;
}

static int compare_ends(const void *left, const void *right)
{
	const struct ninja_row *a = left, *b = right;

	if (a->end_ns != b->end_ns)
		return COMPARE(a->end_ns, b->end_ns);
	return a->command != b->command ? COMPARE(a->command, b->command)
	                                : strcmp(a->output, b->output);
}

/* Whether the row's mtime implies that its build began at this Unix time. */
static bool implies_start(const struct ninja_parser *parser,
                          const struct ninja_row *row, int64_t began_ns)
{
	return measure_subtract(implied_build_start(parser, row), began_ns) >=
	       -MTIME_SLACK_NS;
}

/*
 * Ninja and CMake sometimes recompact the log: they rewrite it with one row for
 * each output, in no order. Rows of the last build then turn up before the row
 * that seemed to be its first.
 */
static bool is_recompacted(const struct ninja_parser *parser, int64_t began_ns)
{
	const struct ninja_row *rows = parser->rows.items;

	for (size_t i = 0; i < parser->first && !parser->has_duplicates; i++) {
		if (rows[i].end_ns > 2 * MTIME_SLACK_NS &&
		    rows[i].mtime_ns != rows[parser->first].mtime_ns &&
		    implies_start(parser, &rows[i], began_ns))
			return true;
	}
	return false;
}

/* Keeps only the rows of the last build, sorted by end time. */
static void keep_last_build(struct ninja_parser *parser)
{
	struct ninja_row *rows = parser->rows.items;
	int64_t began_ns = UNKNOWN;
	size_t count = 0;

	FOR_EACH (row, &parser->rows)
		began_ns = MAX(began_ns, implied_build_start(parser, row));

	bool recompacted = is_recompacted(parser, began_ns);
	for (size_t i = recompacted ? 0 : parser->first; i < parser->rows.count;
	     i++) {
		if (!recompacted || implies_start(parser, &rows[i], began_ns) ||
		    measure_subtract(rows[i].mtime_ns, began_ns) >
		            MTIME_SLACK_NS)
			rows[count++] = rows[i];
	}
	parser->rows.count = count;
	if (recompacted) {
		parser->began_after_ns = began_ns;
		VECTOR_SORT(&parser->rows, compare_ends);
	}
}

static bool is_same_step(const struct ninja_row *a, const struct ninja_row *b)
{
	return a->start_ns == b->start_ns && a->end_ns == b->end_ns &&
	       a->command == b->command;
}

/* A step is named after its first output, and has the others as arguments. */
static void add_steps(const struct ninja_parser *parser, struct run *run)
{
	const struct ninja_row *rows = parser->rows.items;

	for (size_t first = 0, end = 0; first < parser->rows.count;
	     first = end) {
		struct phase *phase = VECTOR_PUSH(&run->phases, blank_phase);

		while (end < parser->rows.count &&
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

static uint32_t add_lane(struct profile *profile)
{
	struct run *run = profile->run;
	uint32_t lane = profile_thread(profile, run->threads.count, UNKNOWN);

	run->threads.items[lane].name =
		pool_format(&run->strings, "job %u", lane + 1);
	return lane;
}

/* Puts overlapping steps on different threads. Steps are sorted by end time. */
static void assign_lanes(struct profile *profile)
{
	struct run *run = profile->run;
	struct keyed *by_start = ALLOCATE(struct keyed, run->phases.count);
	VECTOR(uint32_t) idle = { 0 };
	const struct phase *ending = run->phases.items;

	for (uint32_t id = 0; id < run->phases.count; id++)
		by_start[id] =
			(struct keyed){ run->phases.items[id].start_ns, id };
	sort_by_key(by_start, run->phases.count);
	for (size_t i = 0; i < run->phases.count; i++) {
		struct phase *step = &run->phases.items[by_start[i].index];

		for (; ending->thread != NONE &&
		       ending->start_ns + ending->wall_ns <= step->start_ns;
		     ending++)
			VECTOR_PUSH(&idle, ending->thread);
		step->thread = idle.count > 0 ? idle.items[--idle.count]
		                              : add_lane(profile);
	}
	free(by_start);
	VECTOR_RELEASE(&idle);
}

static void finish(void *context, struct profile *profile)
{
	struct ninja_parser *parser = context;

	if (parser->rows.count > 0) {
		keep_last_build(parser);
		add_steps(parser, profile->run);
		assign_lanes(profile);
		profile->run->wall_ns = VECTOR_LAST(&parser->rows)->end_ns;
		profile->run->unix_ns = parser->began_after_ns;
		run_note(profile->run,
		         "Only the last build in Ninja's log is shown.");
	}
	VECTOR_RELEASE(&parser->rows);
	map_release(&parser->outputs);
}

const struct log_format ninja_log_format = {
	.name = "Ninja's log",
	.tools = "ninja samu",
	.state_size = sizeof(struct ninja_parser),
	.read = read_line,
	.finish = finish,
};
