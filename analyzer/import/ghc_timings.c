/*
 * GHC prints a line when a pass ends, with -ddump-timings and with -v2:
 *
 *   Simplifier [Main]: alloc=17488280 time=105.269
 *   !!! Simplifier [Main]: finished in 105.27 milliseconds, allocated ...
 *
 * The time is GHC's own CPU time, and the megabytes of -v2 are 2^20 bytes.
 */

#include "base/buffer.h"
#include "base/hash.h"
#include "import/importer.h"
#include "import/labels.h"
#include "import/scan.h"

#define MEBIBYTE 1048576.0

struct state {
	struct buffer label; /* so far, of a -v2 line that was broken */
	VECTOR(struct phase) verbose;
	bool amid_work; /* -v2 has announced a pass, and not yet its clean-up */
};

static struct phase make_phase(struct profile *profile, struct bytes label,
                               int64_t cpu_ns, int64_t allocated_bytes)
{
	struct phase phase = blank_phase;
	struct phase_detail *detail = profile_add_detail(profile, &phase);

	ghc_label(profile, &phase, label);
	detail->cpu_ns = cpu_ns;
	detail->allocated_bytes = allocated_bytes;
	return phase;
}

static enum line_kind read_dump(struct profile *profile, struct bytes label,
                                struct bytes *line)
{
	int64_t cpu_ns, allocated_bytes;

	if (!scan_signed(line, AS_IS, &allocated_bytes) ||
	    !scan_text(line, "time="))
		return LINE_BAD;

	/* GHC prints three decimals, and so fewer are a sign of a cut. */
	bool whole = starts_with_thousandths(*line);
	if (!scan_value(line, FROM_MILLISECONDS, &cpu_ns) || line->size > 0)
		return LINE_BAD;
	VECTOR_PUSH(&profile->run->phases,
	            make_phase(profile, label, cpu_ns, allocated_bytes));
	return whole ? LINE_WHOLE : LINE_TAKEN;
}

static enum line_kind read_verbose(struct state *state, struct profile *profile,
                                   struct bytes *line)
{
	struct bytes label = { buffer_text(&state->label), state->label.size };
	int64_t cpu_ns, millionths;

	if (!scan_value(line, FROM_MILLISECONDS, &cpu_ns) ||
	    !scan_text(line, "milliseconds, allocated") ||
	    !scan_value(line, FROM_MEGABYTES, &millionths) ||
	    !scan_text(line, "megabytes"))
		return LINE_BAD;

	int64_t bytes = (int64_t)((double)millionths / 1e6 * MEBIBYTE + 0.5);
	VECTOR_PUSH(&state->verbose, make_phase(profile, label, cpu_ns,
	                                        MIN(bytes, MEASURE_LIMIT)));
	return LINE_WHOLE;
}

/* A pass that has a record of options goes on with a line for each. */
static enum line_kind read_label(struct state *state, struct profile *profile,
                                 struct bytes *line)
{
	struct bytes part = *line;
	bool ends = scan_past(line, ": finished in", &part);
	enum line_kind kind = LINE_FOREIGN;

	buffer_add_char(&state->label, ' ');
	buffer_add(&state->label, part.data, part.size);
	if (ends)
		kind = read_verbose(state, profile, line);
	if (ends || !bytes_end(part, ","))
		buffer_truncate(&state->label, 0);
	return kind;
}

static bool continues_label(const struct state *state, struct bytes line)
{
	struct bytes option;

	return state->label.size > 0 && scan_past(&line, " = ", &option) &&
	       !bytes_hold(option, " ") &&
	       (bytes_end(line, ",") || bytes_hold(line, ": finished in"));
}

static enum line_kind read_line(void *context, struct profile *profile,
                                struct bytes *line)
{
	struct state *state = context;
	struct bytes label;

	if (scan_past(line, ": alloc=", &label))
		return read_dump(profile, label, line);
	if (scan_past(line, "!!! ", NULL)) {
		buffer_truncate(&state->label, 0);
		return read_label(state, profile, line);
	}
	if (continues_label(state, *line))
		return read_label(state, profile, line);
	if (bytes_start(*line, "*** Deleting temp")) {
		state->amid_work = false;
		return LINE_WHOLE;
	}
	if (bytes_start(*line, "*** Parser [") ||
	    bytes_start(*line, "*** systool:")) {
		state->amid_work = true;
		return LINE_WHOLE;
	}
	return LINE_FOREIGN;
}

static uint64_t pass_key(const struct phase *phase)
{
	return hash_combine((uintptr_t)phase->name, (uintptr_t)phase->unit);
}

/* With both flags a pass is printed twice, and the dump has more digits. */
static void add_verbose_passes(const struct state *state, struct run *run)
{
	struct map dumped = { 0 };

	FOR_EACH (phase, &run->phases)
		map_put(&dumped, pass_key(phase), true);
	FOR_EACH (phase, &state->verbose) {
		if (map_get(&dumped, pass_key(phase)) == NONE)
			VECTOR_PUSH(&run->phases, *phase);
	}
	map_release(&dumped);
}

static void finish(void *context, struct profile *profile)
{
	struct state *state = context;

	add_verbose_passes(state, profile->run);
	run_note(
		profile->run,
		"GHC's timings are its own CPU times, not wall times: those of "
		"systool phases leave out the child process, such as the "
		"linker.");
	if (state->amid_work && state->verbose.count > 0)
		profile_warn(profile, "cut short: ghc -v2 had not finished");
	VECTOR_RELEASE(&state->verbose);
	buffer_release(&state->label);
}

const struct log_format ghc_timings_format = {
	.name = "GHC's output",
	.tools = "ghc*",
	.state_size = sizeof(struct state),
	.read = read_line,
	.finish = finish,
};
