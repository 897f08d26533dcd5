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
 * The `phase` rows add up to the total. The other rows split the same total in
 * a finer way, so they overlap the `phase` rows.
 */

#include "import/importer.h"
#include "import/scan.h"

enum {
	ALL_TIME_COLUMNS = 3
};

struct gcc_parser {
	size_t tables;
	size_t totals;
	size_t time_columns; /* 1 or 3, from the header */
};

struct gcc_row {
	int64_t user_ns;
	int64_t cpu_ns;
	int64_t wall_ns;
	int64_t allocated_bytes;
};

/* Skips `( 62%)` and the column's name. */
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

	if (!scan_unsigned(at, AS_IS, &amount))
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

static bool scan_row(struct bytes *at, size_t time_columns, struct gcc_row *row)
{
	int64_t system_ns;

	*row = (struct gcc_row){ UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN };
	if (time_columns == ALL_TIME_COLUMNS) {
		if (!scan_unsigned(at, FROM_SECONDS, &row->user_ns) ||
		    !scan_share(at, "usr") ||
		    !scan_unsigned(at, FROM_SECONDS, &system_ns) ||
		    !scan_share(at, "sys"))
			return false;
		row->cpu_ns = MIN(row->user_ns + system_ns, MEASURE_LIMIT);
	}
	return scan_unsigned(at, FROM_SECONDS, &row->wall_ns) &&
	       scan_share(at, "wall") &&
	       scan_memory(at, &row->allocated_bytes) && at->size == 0;
}

static void add_row(struct profile *profile, struct bytes name,
                    const struct gcc_row *row)
{
	/* gcc marks this way the timers that run during other timers. */
	bool within_others = scan_text(&name, "|") || scan_text(&name, "`- ");
	struct phase *phase = profile_add_phase(profile, name);
	struct phase_detail *detail = profile_add_detail(profile, phase);

	phase->wall_ns = row->wall_ns;
	phase->overlaps = within_others || !bytes_start(name, "phase ");
	detail->user_ns = row->user_ns;
	detail->cpu_ns = row->cpu_ns;
	detail->allocated_bytes = row->allocated_bytes;
}

static bool read_header(struct gcc_parser *parser, struct bytes line)
{
	if (scan_text(&line, "Execution times (seconds)"))
		parser->time_columns = ALL_TIME_COLUMNS;
	else if (scan_text(&line, "Time variable") &&
	         bytes_contain(line, "wall"))
		parser->time_columns =
			bytes_contain(line, "usr") ? ALL_TIME_COLUMNS : 1;
	else
		return false;
	parser->tables++;
	return true;
}

static enum line_kind read_total(struct gcc_parser *parser, struct run *run,
                                 struct bytes *line)
{
	struct gcc_row row;

	if (parser->totals >= parser->tables && run->phases.count == 0)
		return LINE_UNRECOGNIZED;
	if (!scan_row(line, parser->time_columns, &row))
		return parser->totals < parser->tables ? LINE_MALFORMED
		                                       : LINE_UNRECOGNIZED;
	parser->totals++;
	run->wall_ns = row.wall_ns;
	run->cpu_ns = measure_add(run->cpu_ns, row.cpu_ns);
	return LINE_COMPLETE;
}

static enum line_kind read_line(void *context, struct profile *profile,
                                struct bytes *line)
{
	struct gcc_parser *parser = context;
	struct bytes name;
	struct gcc_row row;

	if (read_header(parser, *line))
		return LINE_COMPLETE;
	if (!parser->time_columns)
		parser->time_columns = ALL_TIME_COLUMNS;
	if (scan_text(line, "TOTAL :"))
		return read_total(parser, profile->run, line);

	const char *colon = memrchr(line->data, ':', line->size);
	if (!colon || !bytes_contain(*line, "%)"))
		return LINE_UNRECOGNIZED;
	name = (struct bytes){ line->data, (size_t)(colon - line->data) };
	*line = bytes_after(*line, name.size + 1);

	/* Other tools print percentages too, but only gcc pads the name. */
	bool expected = parser->totals < parser->tables && bytes_end(name, " ");
	if (!scan_row(line, parser->time_columns, &row))
		return expected ? LINE_MALFORMED : LINE_UNRECOGNIZED;
	name = bytes_trim(name);
	/* gcc writes a row in pieces, and another row's can come between. */
	if (bytes_contain(name, " :") || bytes_contain(name, "%)")) {
		*line = name;
		return LINE_MALFORMED;
	}
	add_row(profile, name, &row);
	return LINE_COMPLETE;
}

static void finish(void *context, struct profile *profile)
{
	const struct gcc_parser *parser = context;

	run_note(profile->run,
	         "gcc counts in steps of 10 ms. Its rows called \"phase\" add "
	         "up to the whole, and the others lie within them.");
	profile->producer.several = MAX(parser->tables, parser->totals) > 1;
	if (parser->totals < MAX(parser->tables, 1))
		profile_warn(profile,
		             "cut short: gcc's last row, TOTAL, is missing");
}

const struct log_format gcc_time_report_format = {
	.name = "gcc -ftime-report",
	.tools = "cc1* f951 lto1 gnat1 d21 go1",
	.state_size = sizeof(struct gcc_parser),
	.read = read_line,
	.finish = finish,
};
