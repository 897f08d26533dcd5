/*
 * Ninja appends a row to .ninja_log for each output of a step that ends:
 *
 *   start ms, end ms, the output's mtime, the output, a hash of the command
 *
 * Times count from the start of each build. We show only the last build, which
 * ninja_builds.c finds.
 */

#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "import/formats/ninja_builds.h"
#include "import/importer.h"
#include "import/scan.h"

#include <ctype.h>

/*
 * An mtime is in nanoseconds of Unix time. On Windows it is in units of 100 ns
 * from late in 2000, and before ninja 1.9 in seconds. Its size tells which.
 */
#define SMALLEST_UNIX_MTIME (100000000 * SECOND)
#define SMALLEST_WINDOWS_MTIME (100000 * SECOND)
#define WINDOWS_EPOCH_NS (978296800 * SECOND)
#define WINDOWS_UNIT_NS 100
#define SMALLEST_MTIME_IN_SECONDS 100000000

/* The clock that dates files moves in steps of up to 16 ms. */
#define FINE_TICK_NS (20 * MILLISECOND)
/* Some file systems keep only whole seconds, and FAT only even ones. */
#define COARSE_TICK_NS (2 * SECOND + FINE_TICK_NS)

enum {
	OLDEST_VERSION = 4,
	/* From this version on, the mtime is when the command started. */
	MTIME_IS_START_VERSION = 6,
	HASH_DIGITS = 16,
	TABS_PER_ROW = 4,
};

struct ninja_parser {
	int64_t version;
	struct ninja_log log;
	bool has_fine_dates;
};

static int64_t date_of(int64_t mtime)
{
	if (mtime >= SMALLEST_UNIX_MTIME)
		return mtime <= LATEST_NINJA_DATE_NS ? mtime : UNKNOWN;
	if (mtime >= SMALLEST_WINDOWS_MTIME)
		return mtime <= (LATEST_NINJA_DATE_NS - WINDOWS_EPOCH_NS) /
		                               WINDOWS_UNIT_NS
		               ? mtime * WINDOWS_UNIT_NS + WINDOWS_EPOCH_NS
		               : UNKNOWN;
	return mtime >= SMALLEST_MTIME_IN_SECONDS &&
	                       mtime <= LATEST_NINJA_DATE_NS / SECOND
	               ? mtime * SECOND
	               : UNKNOWN;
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

/* It starts as a row does, or it has all of a row's cells. */
static bool resembles_row(struct bytes line)
{
	size_t tabs = 0;

	for (size_t i = 0; i < line.size; i++)
		tabs += line.data[i] == '\t';
	return tabs >= TABS_PER_ROW || (tabs > 0 && is_digit(line.data[0]));
}

static enum line_kind read_row(struct ninja_parser *parser,
                               struct profile *profile, struct bytes *line)
{
	enum line_kind if_bad =
		resembles_row(*line) ? LINE_MALFORMED : LINE_UNRECOGNIZED;
	struct bytes output, command;
	struct ninja_row row = { 0 };
	int64_t mtime;

	if (!scan_cell(line, FROM_MILLISECONDS, &row.start_ns))
		return if_bad;

	struct bytes at_end = *line;
	if (!scan_cell(line, FROM_MILLISECONDS, &row.end_ns) ||
	    !scan_cell(line, AS_IS, &mtime))
		return if_bad;
	if (row.end_ns < row.start_ns) {
		*line = at_end;
		return if_bad;
	}
	if (!split_output(*line, &output, &command)) {
		line->size = 0;
		return if_bad;
	}
	/* A torn row runs into the next. Version 4 has the command's text. */
	if (parser->version > OLDEST_VERSION && bytes_contain(command, "\t")) {
		*line = command;
		return if_bad;
	}
	row.number = (uint32_t)parser->log.rows.count;
	row.date_ns = date_of(mtime);
	parser->has_fine_dates |= known(row.date_ns) && row.date_ns % SECOND;
	row.output = profile_intern(profile, bytes_trim(output));
	row.command = hash_bytes(0, command.data, command.size);
	VECTOR_PUSH(&parser->log.rows, row);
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
	parser->log.rows.count = 0;
	parser->has_fine_dates = false;
	return LINE_COMPLETE;
}

static int compare_ends(const void *left, const void *right)
{
	const struct ninja_row *a = left, *b = right;

	if (a->end_ns != b->end_ns)
		return COMPARE(a->end_ns, b->end_ns);
	return a->command != b->command ? COMPARE(a->command, b->command)
	                                : COMPARE(a->number, b->number);
}

/* A step is named after its first output, and has the others as arguments. */
static void add_steps(const struct ninja_log *log, struct run *run)
{
	const struct ninja_row *rows = log->rows.items;

	for (size_t first = 0, end = 0; first < log->rows.count; first = end) {
		struct phase *phase = VECTOR_PUSH(&run->phases, blank_phase);

		while (end < log->rows.count &&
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

static void add_last_build(struct ninja_log *log, struct profile *profile)
{
	struct run *run = profile->run;
	struct ninja_build build = ninja_keep_last_build(log);

	VECTOR_SORT(&log->rows, compare_ends);
	if (VECTOR_LAST(&log->rows)->end_ns == 0) {
		profile->why_empty =
			"the last build has no times, since samurai logs none; "
			"record it with `phasetrace run`";
		return;
	}
	add_steps(log, run);
	assign_lanes(profile);
	run->wall_ns = VECTOR_LAST(&log->rows)->end_ns;
	/* Dates in whole seconds would misplace it among other profiles. */
	run->unix_ns = log->tick_ns == FINE_TICK_NS ? build.unix_ns : UNKNOWN;
	run_note(run, "Only the last build in Ninja's log is shown.");
	if (!build.doubt)
		return;
	run_note(run, "Ninja's log is ambiguous: %s.", build.doubt);
	if (!profile->warning)
		profile->warning = pool_format(&run->strings,
		                               "%s: the log is ambiguous: %s",
		                               run->source, build.doubt);
}

static void finish(void *context, struct profile *profile)
{
	struct ninja_parser *parser = context;
	struct ninja_log *log = &parser->log;

	log->dates_at_start = parser->version >= MTIME_IS_START_VERSION;
	log->tick_ns = parser->has_fine_dates ? FINE_TICK_NS : COARSE_TICK_NS;
	if (log->rows.count > 0)
		add_last_build(log, profile);
	VECTOR_RELEASE(&log->rows);
}

const struct log_format ninja_log_format = {
	.name = "Ninja's log",
	.tools = "ninja samu",
	.state_size = sizeof(struct ninja_parser),
	.read = read_line,
	.finish = finish,
};
