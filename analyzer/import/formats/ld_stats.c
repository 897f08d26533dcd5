/*
 * GNU ld's statistics, from --stats=FILE or LD_STATS since binutils 2.45:
 *
 *   Stats: phase               cpu time    rss    user time    system time
 *   Stats: name                (microsec)  (KiB)  (seconds)      (seconds)
 *   Stats: ALL                    28401    8824           0              0
 *   Stats: processing files       25522    5404           0              0
 *
 * Only the first number is of use. The others are rounded, or growths of a
 * peak.
 */

#include "import/importer.h"
#include "import/scan.h"

struct ld_stats_parser {
	size_t tables;
	bool in_table;
	bool has_whole;
	uint32_t whole; /* the table's row ALL */
};

/* These follow one another. The other rows lie somewhere within them. */
static bool is_stage(struct bytes name)
{
	return bytes_equal(name, "parsing") ||
	       bytes_equal(name, "processing files") ||
	       bytes_equal(name, "write");
}

static enum line_kind read_row(struct ld_stats_parser *parser,
                               struct profile *profile, struct bytes *line)
{
	struct bytes name = { line->data, 0 };
	int64_t cpu_ns, rss_kib;

	while (name.size < line->size && !is_digit(name.data[name.size]))
		name.size++;
	*line = (struct bytes){ line->data + name.size,
		                line->size - name.size };
	name = bytes_trim(name);
	if (name.size == 0 ||
	    !scan_unsigned(line, FROM_MICROSECONDS, &cpu_ns) ||
	    !scan_signed(line, AS_IS, &rss_kib))
		return LINE_MALFORMED;

	uint32_t id = (uint32_t)profile->run->phases.count;
	struct phase *phase = profile_add_phase(profile, name);

	profile_add_detail(profile, phase)->cpu_ns = cpu_ns;
	if (bytes_equal(name, "ALL")) {
		parser->whole = id;
		parser->has_whole = true;
	} else if (!is_stage(name)) {
		phase->overlaps = true;
	} else if (parser->has_whole) {
		phase->parent = parser->whole;
	}
	return LINE_COMPLETE;
}

static enum line_kind read_line(void *context, struct profile *profile,
                                struct bytes *line)
{
	struct ld_stats_parser *parser = context;

	if (!scan_text(line, "Stats:"))
		return LINE_UNRECOGNIZED;
	if (scan_text(line, "name (microsec)")) {
		*parser =
			(struct ld_stats_parser){ .tables = parser->tables + 1,
			                          .in_table = true };
		return LINE_COMPLETE;
	}
	if (scan_text(line, "linker version:") ||
	    scan_text(line, "phase cpu time"))
		parser->in_table = false;
	return parser->in_table ? read_row(parser, profile, line)
	                        : LINE_UNRECOGNIZED;
}

static void finish(void *context, struct profile *profile)
{
	const struct ld_stats_parser *parser = context;

	profile->producer.several = parser->tables > 1;
	run_note(profile->run,
	         "The stages from ld's own statistics have CPU "
	         "times only: `report --by phase` lists them last.");
}

const struct log_format ld_stats_format = {
	.name = "ld's statistics",
	.tools = "ld ld.bfd *-ld *-ld.bfd",
	.state_size = sizeof(struct ld_stats_parser),
	.read = read_line,
	.finish = finish,
};
