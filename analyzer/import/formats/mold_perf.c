/*
 * mold --perf prints a tree of durations in seconds:
 *
 *        User   System     Real  Name
 *       0.006    0.004    0.012  all
 *       0.000    0.003    0.005    read_input_files
 */

#include "import/importer.h"
#include "import/scan.h"

struct ancestor {
	uint32_t phase;
	size_t indent;
};

struct mold_parser {
	size_t tables;
	VECTOR(struct ancestor) ancestors;
};

static bool scan_seconds(struct bytes *at, int64_t *time_ns)
{
	struct bytes rest = *at;

	if (!starts_with_three_decimals(rest) ||
	    !scan_signed(&rest, FROM_SECONDS, time_ns) ||
	    (rest.size > 0 && !is_blank(rest.data[0])))
		return false;
	*at = rest;
	return true;
}

/* mold prints negative times for timers that span its fork(). */
static int64_t unless_negative(int64_t time_ns)
{
	return time_ns < 0 ? UNKNOWN : time_ns;
}

static uint32_t find_parent(struct mold_parser *parser, uint32_t phase,
                            size_t indent)
{
	while (parser->ancestors.count > 0 &&
	       VECTOR_LAST(&parser->ancestors)->indent >= indent)
		parser->ancestors.count--;

	uint32_t parent = parser->ancestors.count > 0
	                          ? VECTOR_LAST(&parser->ancestors)->phase
	                          : NONE;
	VECTOR_PUSH(&parser->ancestors, (struct ancestor){ phase, indent });
	return parent;
}

static enum line_kind read_row(struct mold_parser *parser,
                               struct profile *profile, struct bytes *line)
{
	struct run *run = profile->run;
	int64_t user_ns, system_ns, wall_ns;

	if (!scan_seconds(line, &user_ns))
		return LINE_UNRECOGNIZED;
	if (!scan_seconds(line, &system_ns))
		return line->size == 0 ? LINE_MALFORMED : LINE_UNRECOGNIZED;
	if (!scan_seconds(line, &wall_ns) || line->size == 0)
		return LINE_MALFORMED;

	size_t indent = scan_blanks(line);
	uint32_t parent =
		find_parent(parser, (uint32_t)run->phases.count, indent);
	struct phase *phase = profile_add_phase(profile, *line);
	struct phase_detail *detail = profile_add_detail(profile, phase);

	phase->parent = parent;
	phase->wall_ns = unless_negative(wall_ns);
	detail->user_ns = unless_negative(user_ns);
	if (user_ns >= 0 && system_ns >= 0)
		detail->cpu_ns = MIN(user_ns + system_ns, MEASURE_LIMIT);
	if (bytes_equal(*line, "all"))
		run->wall_ns = phase->wall_ns;
	return LINE_PARSED;
}

static enum line_kind read_line(void *context, struct profile *profile,
                                struct bytes *line)
{
	struct mold_parser *parser = context;

	if (scan_text(line, "User System Real Name")) {
		parser->tables++;
		parser->ancestors.count = 0;
		return LINE_COMPLETE;
	}
	return parser->tables > 0 ? read_row(parser, profile, line)
	                          : LINE_UNRECOGNIZED;
}

static void finish(void *context, struct profile *profile)
{
	struct mold_parser *parser = context;

	profile->producer.several = parser->tables > 1;
	VECTOR_RELEASE(&parser->ancestors);
}

const struct log_format mold_perf_format = {
	.name = "mold --perf",
	.tools = "*mold",
	.state_size = sizeof(struct mold_parser),
	.read = read_line,
	.finish = finish,
};
