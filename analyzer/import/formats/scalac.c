/*
 * The profiles of scalac and Dotty, from -Yprofile-enabled. Format 1 has `data`
 * rows of durations. Format 2 has `main` and `background` rows with start
 * times. Both have `GC` rows, and a form for the console.
 */

#include "import/formats/scalac_rows.h"
#include "import/importer.h"
#include "import/scan.h"

#include <strings.h>

struct scalac_parser {
	struct scalac_header phases, collections;
	bool has_starts;
	struct map awaiting_total; /* phases, by name */

	int64_t earlier_ns; /* the wall time of the runs before this one */
	int64_t start_ns;   /* of this one, if `timed` */
	int64_t end_ns;
	bool timed;
};

/* The JVM answers -1 for what it cannot measure. */
static int64_t measured(const struct scalac_row *row, enum scalac_field field)
{
	return row->values[field] < 0 ? UNKNOWN : row->values[field];
}

static struct phase make_phase(struct profile *profile,
                               const struct scalac_row *row)
{
	struct phase phase = blank_phase;
	struct phase_detail *detail = profile_add_detail(profile, &phase);

	phase.name = profile_intern(profile, row->texts[SCALAC_NAME]);
	phase.wall_ns = measured(row, SCALAC_WALL);
	phase.gc_ns = measured(row, SCALAC_GC);
	detail->idle_ns = measured(row, SCALAC_IDLE);
	detail->cpu_ns = measured(row, SCALAC_CPU);
	detail->user_ns = measured(row, SCALAC_USER);
	detail->allocated_bytes = measured(row, SCALAC_ALLOCATED);
	detail->heap_bytes = measured(row, SCALAC_HEAP);
	detail->retained_bytes = row->values[SCALAC_RETAINED];
	return phase;
}

/* In a space-separated row, splits the name from the text column after it. */
static void split_name(struct scalac_row *row, enum scalac_field next)
{
	row->texts[next] = row->texts[SCALAC_NAME];
	row->texts[SCALAC_NAME] = scalac_take_cell(&row->texts[next], ' ');
	row->texts[next] = bytes_trim(row->texts[next]);
}

/*
 * A phase's `total` includes its `single` or `main` row and any `task` in the
 * background. It replaces them when it comes, which may be after other phases.
 */
static void add_duration(struct scalac_parser *parser, struct profile *profile,
                         struct scalac_row *row, bool spaced)
{
	struct run *run = profile->run;

	if (spaced)
		split_name(row, SCALAC_TYPE);

	struct bytes type = scalac_take_cell(&row->texts[SCALAC_TYPE], ' ');
	if (bytes_equal(type, "task") || bytes_equal(type, "all"))
		return;

	struct phase phase = make_phase(profile, row);
	uint64_t key = (uintptr_t)phase.name;
	bool total = bytes_equal(type, "total");
	uint32_t part = total ? map_get(&parser->awaiting_total, key) : NONE;

	map_put(&parser->awaiting_total, key,
	        total ? NONE : (uint32_t)run->phases.count);
	if (part == NONE)
		VECTOR_PUSH(&run->phases, phase);
	else
		run->phases.items[part] = phase;
}

static void extend_run(struct scalac_parser *parser,
                       const struct scalac_row *row)
{
	int64_t start_ns = row->values[SCALAC_START];
	int64_t end_ns = row->values[SCALAC_END];

	parser->start_ns =
		parser->timed ? MIN(parser->start_ns, start_ns) : start_ns;
	parser->end_ns = parser->timed ? MAX(parser->end_ns, end_ns) : end_ns;
	parser->timed = true;
}

static void end_run(struct scalac_parser *parser)
{
	if (parser->timed)
		parser->earlier_ns = measure_add(
			parser->earlier_ns,
			measure_subtract(parser->end_ns, parser->start_ns));
	parser->timed = false;
}

static void add_range(struct scalac_parser *parser, struct profile *profile,
                      struct scalac_row *row, bool background)
{
	struct run *run = profile->run;

	if (background && parser->phases.separator == ' ')
		split_name(row, SCALAC_PURPOSE);

	struct phase phase = make_phase(profile, row);
	const char *purpose =
		profile_intern(profile, row->texts[SCALAC_PURPOSE]);
	int64_t tid = row->values[SCALAC_THREAD_ID];

	phase.args = run_strings(run, &purpose, *purpose ? 1 : 0);
	phase.start_ns = row->values[SCALAC_START];
	phase.thread = profile_thread(profile, (uint64_t)tid, tid);
	if (row->texts[SCALAC_THREAD].size > 0)
		run->threads.items[phase.thread].name =
			profile_intern(profile, row->texts[SCALAC_THREAD]);
	VECTOR_PUSH(&run->phases, phase);
	extend_run(parser, row);
}

/* An action, such as `end of minor GC`, separates the name from the cause. */
static void split_at_action(struct scalac_row *row)
{
	struct bytes name, cause = row->texts[SCALAC_NAME];

	if (!scan_past(&cause, "end of ", &name) ||
	    !scan_past(&cause, "GC", NULL))
		return;
	if (!scan_text(&cause, "pause"))
		scan_text(&cause, "cycle");
	row->texts[SCALAC_NAME] = bytes_trim(name);
	row->texts[SCALAC_CAUSE] = bytes_trim(cause);
}

static const char *text_or_null(struct profile *profile, struct bytes text)
{
	return text.size > 0 ? profile_intern(profile, text) : NULL;
}

static void add_pause(struct profile *profile, int64_t start_ns,
                      int64_t wall_ns, const struct scalac_row *row)
{
	struct gc_pause pause = {
		.process = NONE,
		.start_ns = start_ns,
		.wall_ns = wall_ns,
		.name = text_or_null(profile, row->texts[SCALAC_NAME]),
		.cause = text_or_null(profile, row->texts[SCALAC_CAUSE]),
	};

	VECTOR_PUSH(&profile->run->gc_pauses, pause);
}

/* Of the interval in `start` and the field after it. Negative if it is none. */
static int64_t length_of(const struct scalac_row *row, enum scalac_field start,
                         struct bytes *line)
{
	int64_t length_ns =
		measure_subtract(row->values[start + 1], row->values[start]);

	if (length_ns >= 0 && length_ns <= MEASURE_LIMIT)
		return length_ns;
	*line = row->texts[start + 1];
	return -1;
}

static enum line_kind read_collection(struct scalac_parser *parser,
                                      struct profile *profile,
                                      struct bytes *line)
{
	enum scalac_field start =
		parser->has_starts ? SCALAC_START : SCALAC_START_IN_JVM;
	struct scalac_row row;

	if (!scalac_read_row(&parser->collections, line, &row))
		return LINE_MALFORMED;

	int64_t wall_ns = length_of(&row, start, line);
	if (wall_ns < 0)
		return LINE_MALFORMED;
	if (parser->collections.separator == ' ')
		split_at_action(&row);
	add_pause(profile, row.values[start], wall_ns, &row);
	if (parser->has_starts)
		extend_run(parser, &row);
	return LINE_PARSED;
}

static enum line_kind read_phase(struct scalac_parser *parser,
                                 struct profile *profile, struct bytes *line,
                                 bool background)
{
	char separator = parser->phases.separator;
	struct scalac_row row;

	if (!scalac_read_row(&parser->phases, line, &row))
		return LINE_MALFORMED;
	for (struct bytes rest = *line; rest.size > 0;) {
		if (scalac_take_cell(&rest, separator).size > 0)
			return LINE_MALFORMED;
	}
	if (!parser->has_starts)
		add_duration(parser, profile, &row, separator == ' ');
	else if (length_of(&row, SCALAC_START, line) >= 0)
		add_range(parser, profile, &row, background);
	else
		return LINE_MALFORMED;
	return LINE_PARSED;
}

static enum line_kind read_header(struct scalac_parser *parser,
                                  struct bytes line, char separator)
{
	static const char early_columns[] = "startMs endMs";
	struct scalac_header header = scalac_read_header(line, separator);

	if (!scalac_header_has(&header, SCALAC_NAME))
		return LINE_UNRECOGNIZED;
	if (scalac_header_has(&header, SCALAC_CAUSE)) {
		parser->collections = header;
		return LINE_COMPLETE;
	}
	if (!scalac_header_has(&header, SCALAC_WALL))
		return LINE_UNRECOGNIZED;

	end_run(parser);
	parser->phases = header;
	parser->has_starts = scalac_header_has(&header, SCALAC_START);
	/* Format 1 does not name the columns of its collections. */
	parser->collections = scalac_read_header(
		(struct bytes){ early_columns, strlen(early_columns) }, ' ');
	parser->collections.separator = separator;
	return LINE_COMPLETE;
}

static enum line_kind read_table(struct scalac_parser *parser,
                                 struct profile *profile, struct bytes *line)
{
	char separator;
	struct bytes kind = scalac_take_kind(line, &separator);
	struct bytes rest = bytes_trim(*line);
	bool background = bytes_equal(kind, "background");

	if (kind.size >= strlen("header") &&
	    strncasecmp(kind.data, "header", strlen("header")) == 0)
		return read_header(parser, *line, separator);

	/* Other output may begin with this word, but not with a number next. */
	if (!separator || separator != parser->phases.separator ||
	    (separator == ' ' && !(rest.size > 0 && is_digit(rest.data[0]))))
		return LINE_UNRECOGNIZED;
	if (bytes_equal(kind, "GC"))
		return read_collection(parser, profile, line);
	if (parser->has_starts ? background || bytes_equal(kind, "main")
	                       : bytes_equal(kind, "data"))
		return read_phase(parser, profile, line, background);

	/* A row with all the columns but an unknown kind is damaged. */
	struct scalac_row row;
	if (!scalac_read_row(&parser->phases, line, &row))
		return LINE_UNRECOGNIZED;
	*line = kind;
	return LINE_MALFORMED;
}

/* One value in the console format. A list ends with a NULL `before`. */
struct console_value {
	const char *before;
	enum scalac_field field;
	enum scale scale;
	const char *after;
};

static const struct console_value dotty_values[] = {
	{ "=", SCALAC_WALL, AS_IS, "," },
	{ "idle ns =", SCALAC_IDLE, AS_IS, "," },
	{ "cpu ns =", SCALAC_CPU, AS_IS, "," },
	{ "user ns =", SCALAC_USER, AS_IS, "," },
	{ "allocated =", SCALAC_ALLOCATED, AS_IS, "," },
	{ "heap at end =", SCALAC_HEAP, AS_IS, "" },
	{ 0 },
};

static const struct console_value format_1_values[] = {
	{ ":", SCALAC_WALL, FROM_MILLISECONDS, "ms," },
	{ "idleTime:", SCALAC_IDLE, FROM_MILLISECONDS, "ms," },
	{ "cpuTime", SCALAC_CPU, FROM_MILLISECONDS, "ms," },
	{ "userTime", SCALAC_USER, FROM_MILLISECONDS, "ms," },
	{ "allocatedBytes", SCALAC_ALLOCATED, FROM_MEGABYTES, "MB," },
	{ "retainedHeapBytes", SCALAC_RETAINED, FROM_MEGABYTES, "MB," },
	{ "gcTime", SCALAC_GC, FROM_MILLISECONDS, "ms" },
	{ 0 },
};

static bool scan_console_values(struct bytes *line,
                                const struct console_value *value,
                                struct scalac_row *row)
{
	for (; value->before; value++) {
		bool named = scan_text(line, value->before);

		/* The first compilers with a profiler measured no idle time. */
		if (!named && value->field == SCALAC_IDLE)
			continue;
		if (!named ||
		    !scan_signed(line, value->scale,
		                 &row->values[value->field]) ||
		    !scan_text(line, value->after))
			return false;
	}
	return true;
}

static enum line_kind read_console(struct scalac_parser *parser,
                                   struct profile *profile, struct bytes *line)
{
	struct scalac_row row = scalac_blank_row();
	struct bytes *name = &row.texts[SCALAC_NAME];
	int64_t pause_ns;

	if (scan_past(line, ",run ns", name)) {
		if (!scan_console_values(line, dotty_values, &row))
			return LINE_MALFORMED;
		VECTOR_PUSH(&profile->run->phases, make_phase(profile, &row));
		return line->size > 0 ? LINE_COMPLETE : LINE_PARSED;
	}
	if (scan_text(line, "Profiler compile")) {
		if (!scan_past(line, ":", NULL) ||
		    !scan_past(line, "wallClockTime", name) ||
		    !scan_console_values(line, format_1_values, &row))
			return LINE_MALFORMED;
		add_duration(parser, profile, &row, true);
		return LINE_COMPLETE;
	}
	if (!scan_text(line, "Profiler GC reported"))
		return LINE_UNRECOGNIZED;
	if (!scan_unsigned(line, FROM_MILLISECONDS, &pause_ns) ||
	    !scan_text(line, "ms"))
		return LINE_MALFORMED;
	add_pause(profile, UNKNOWN, pause_ns, &row);
	return LINE_COMPLETE;
}

static enum line_kind read_line(void *parser, struct profile *profile,
                                struct bytes *line)
{
	if (bytes_contain(*line, ",run ns") || bytes_start(*line, "Profiler "))
		return read_console(parser, profile, line);
	return read_table(parser, profile, line);
}

/* The compiler appends to its file, so gaps between its runs must not count. */
static void finish(void *context, struct profile *profile)
{
	struct scalac_parser *parser = context;

	map_release(&parser->awaiting_total);
	end_run(parser);
	if (parser->earlier_ns == 0 && profile->run->threads.count == 0)
		return;
	profile->run->monotonic_ns = profile_rebase(profile);
	profile->run->wall_ns = MIN(profile->run->wall_ns, parser->earlier_ns);
}

const struct log_format scalac_format = {
	.name = "scalac's profile",
	.tools = "java scala* dot[cr]",
	.state_size = sizeof(struct scalac_parser),
	.read = read_line,
	.finish = finish,
};
