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

struct state {
	size_t tables;
	VECTOR(struct ancestor) ancestors;
};

static bool scan_seconds(struct bytes *at, int64_t *time_ns)
{
	struct bytes rest = *at;

	if (!starts_with_thousandths(rest) ||
	    !scan_signed(&rest, FROM_SECONDS, time_ns) ||
	    (rest.size > 0 && !is_blank(rest.data[0])))
		return false;
	*at = rest;
	return true;
}

/* mold's own arithmetic goes wrong across its fork. */
static int64_t unless_negative(int64_t time_ns)
{
	return time_ns < 0 ? UNKNOWN : time_ns;
}

static uint32_t find_parent(struct state *state, uint32_t phase, size_t indent)
{
	while (state->ancestors.count > 0 &&
	       VECTOR_LAST(&state->ancestors)->indent >= indent)
		state->ancestors.count--;

	uint32_t parent = state->ancestors.count > 0
	                          ? VECTOR_LAST(&state->ancestors)->phase
	                          : NONE;
	VECTOR_PUSH(&state->ancestors, (struct ancestor){ phase, indent });
	return parent;
}

static enum line_kind read_row(struct state *state, struct profile *profile,
                               struct bytes *line)
{
	struct run *run = profile->run;
	int64_t user_ns, system_ns, wall_ns;

	if (!scan_seconds(line, &user_ns))
		return LINE_FOREIGN;
	if (!scan_seconds(line, &system_ns))
		return line->size == 0 ? LINE_BAD : LINE_FOREIGN;
	if (!scan_seconds(line, &wall_ns) || line->size == 0)
		return LINE_BAD;

	size_t indent = scan_blanks(line);
	uint32_t parent =
		find_parent(state, (uint32_t)run->phases.count, indent);
	struct phase *phase = profile_add_phase(profile, *line);
	struct phase_detail *detail = profile_add_detail(profile, phase);

	phase->parent = parent;
	phase->wall_ns = unless_negative(wall_ns);
	detail->user_ns = unless_negative(user_ns);
	if (user_ns >= 0 && system_ns >= 0)
		detail->cpu_ns = MIN(user_ns + system_ns, MEASURE_LIMIT);
	if (bytes_equal(*line, "all"))
		run->wall_ns = phase->wall_ns;
	return LINE_TAKEN;
}

static enum line_kind read_line(void *context, struct profile *profile,
                                struct bytes *line)
{
	struct state *state = context;

	if (scan_text(line, "User System Real Name")) {
		state->tables++;
		state->ancestors.count = 0;
		return LINE_WHOLE;
	}
	return state->tables > 0 ? read_row(state, profile, line)
	                         : LINE_FOREIGN;
}

static void finish(void *context, struct profile *profile)
{
	struct state *state = context;

	profile->origin.several = state->tables > 1;
	if (profile->origin.several)
		profile->run->wall_ns = UNKNOWN;
	VECTOR_RELEASE(&state->ancestors);
}

const struct log_format mold_perf_format = {
	.name = "mold --perf",
	.tools = "*mold",
	.state_size = sizeof(struct state),
	.read = read_line,
	.finish = finish,
};
