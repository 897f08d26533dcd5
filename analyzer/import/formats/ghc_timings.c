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
#include "import/formats/labels.h"
#include "import/importer.h"
#include "import/scan.h"

#define MEBIBYTE 1048576.0

struct ghc_timings_parser {
	struct buffer label; /* of a -v2 entry that spans several lines */
	VECTOR(struct phase) verbose;
	/* -v2 printed a pass, but not yet its final clean-up. */
	bool unfinished;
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
		return LINE_MALFORMED;

	/* GHC prints three decimals, so fewer may mean a truncated line. */
	bool whole = starts_with_three_decimals(*line);
	if (!scan_unsigned(line, FROM_MILLISECONDS, &cpu_ns) || line->size > 0)
		return LINE_MALFORMED;
	VECTOR_PUSH(&profile->run->phases,
	            make_phase(profile, label, cpu_ns, allocated_bytes));
	return whole ? LINE_COMPLETE : LINE_PARSED;
}

static enum line_kind read_verbose(struct ghc_timings_parser *parser,
                                   struct profile *profile, struct bytes *line)
{
	struct bytes label = { buffer_text(&parser->label),
		               parser->label.size };
	int64_t cpu_ns, millionths;

	if (!scan_unsigned(line, FROM_MILLISECONDS, &cpu_ns) ||
	    !scan_text(line, "milliseconds, allocated") ||
	    !scan_unsigned(line, FROM_MEGABYTES, &millionths) ||
	    !scan_text(line, "megabytes"))
		return LINE_MALFORMED;

	int64_t bytes = (int64_t)((double)millionths / 1e6 * MEBIBYTE + 0.5);
	VECTOR_PUSH(&parser->verbose, make_phase(profile, label, cpu_ns,
	                                         MIN(bytes, MEASURE_LIMIT)));
	return LINE_COMPLETE;
}

/* The label of a pass with options continues on one line for each option. */
static enum line_kind read_label(struct ghc_timings_parser *parser,
                                 struct profile *profile, struct bytes *line)
{
	struct bytes part = *line;
	bool ends = scan_past(line, ": finished in", &part);
	enum line_kind kind = LINE_UNRECOGNIZED;

	buffer_add_char(&parser->label, ' ');
	buffer_add(&parser->label, part.data, part.size);
	if (ends)
		kind = read_verbose(parser, profile, line);
	if (ends || !bytes_end(part, ","))
		buffer_truncate(&parser->label, 0);
	return kind;
}

static bool continues_label(const struct ghc_timings_parser *parser,
                            struct bytes line)
{
	struct bytes option;

	return parser->label.size > 0 && scan_past(&line, " = ", &option) &&
	       !bytes_contain(option, " ") &&
	       (bytes_end(line, ",") || bytes_contain(line, ": finished in"));
}

static enum line_kind read_line(void *context, struct profile *profile,
                                struct bytes *line)
{
	struct ghc_timings_parser *parser = context;
	struct bytes label;

	if (scan_past(line, ": alloc=", &label))
		return read_dump(profile, label, line);
	if (scan_past(line, "!!! ", NULL)) {
		buffer_truncate(&parser->label, 0);
		return read_label(parser, profile, line);
	}
	if (continues_label(parser, *line))
		return read_label(parser, profile, line);
	if (bytes_start(*line, "*** Deleting temp")) {
		parser->unfinished = false;
		return LINE_COMPLETE;
	}
	if (bytes_start(*line, "*** Parser [") ||
	    bytes_start(*line, "*** systool:")) {
		parser->unfinished = true;
		return LINE_COMPLETE;
	}
	return LINE_UNRECOGNIZED;
}

static uint64_t pass_key(const struct phase *phase)
{
	return hash_combine((uintptr_t)phase->name, (uintptr_t)phase->unit);
}

/* With both flags a pass is printed twice, and the dump has more digits. */
static void add_verbose_passes(const struct ghc_timings_parser *parser,
                               struct run *run)
{
	struct map dumped = { 0 };

	FOR_EACH (phase, &run->phases)
		map_put(&dumped, pass_key(phase), true);
	FOR_EACH (phase, &parser->verbose) {
		if (map_get(&dumped, pass_key(phase)) == NONE)
			VECTOR_PUSH(&run->phases, *phase);
	}
	map_release(&dumped);
}

static void finish(void *context, struct profile *profile)
{
	struct ghc_timings_parser *parser = context;

	add_verbose_passes(parser, profile->run);
	run_note(
		profile->run,
		"GHC's timings are its own CPU times, not wall times: those of "
		"systool phases leave out the child process, such as the "
		"linker.");
	if (parser->unfinished && parser->verbose.count > 0)
		profile_warn(profile, "cut short: ghc -v2 had not finished");
	VECTOR_RELEASE(&parser->verbose);
	buffer_release(&parser->label);
}

const struct log_format ghc_timings_format = {
	.name = "GHC's output",
	.tools = "ghc*",
	.state_size = sizeof(struct ghc_timings_parser),
	.read = read_line,
	.finish = finish,
};
