/*
 * rustc -Z time-passes prints a line when a pass ends, in one of these forms:
 *
 *   time:   0.013; rss:  178MB ->  201MB (  +23MB)  codegen_module(cgu.0, 502)
 *   time:   0.013; rss:  178MB ->  201MB  codegen_crate
 *   time: 0.013; rss: 201MB  codegen_crate
 *   time: 0.013  codegen_crate
 *   time: {"pass":"link","time":0.013,"rss_start":178,"rss_end":201}
 *
 * Passes nest and run in parallel, but the output does not say which do.
 */

#include "import/formats/labels.h"
#include "import/importer.h"
#include "import/scan.h"
#include "io/json_reader.h"

struct time_passes_parser {
	size_t totals;
	bool shows_rss;
	bool ends_with_total;
};

struct rustc_pass {
	struct bytes label;
	int64_t wall_ns;
	int64_t rss_start_bytes;
	int64_t rss_end_bytes;
};

static const struct rustc_pass blank_pass = {
	{ "", 0 }, UNKNOWN, UNKNOWN, UNKNOWN
};

static const char *const *split_arguments(struct profile *profile,
                                          struct bytes list)
{
	VECTOR(const char *) args = { 0 };
	struct bytes arg;

	while (scan_past(&list, ",", &arg))
		VECTOR_PUSH(&args, profile_intern(profile, bytes_trim(arg)));
	VECTOR_PUSH(&args, profile_intern(profile, bytes_trim(list)));

	const char *const *kept =
		run_strings(profile->run, args.items, args.count);
	VECTOR_RELEASE(&args);
	return kept;
}

static enum line_kind add_pass(struct time_passes_parser *parser,
                               struct profile *profile,
                               const struct rustc_pass *pass)
{
	struct bytes name = pass->label, list = pass->label;
	bool has_args = bytes_end(list, ")") && scan_past(&list, "(", &name);
	struct phase *phase = profile_add_phase(profile, bytes_trim(name));
	struct phase_detail *detail = profile_add_detail(profile, phase);

	if (has_args)
		phase->args = split_arguments(
			profile, (struct bytes){ list.data, list.size - 1 });
	phase->unit = rustc_codegen_unit(phase);
	phase->wall_ns = pass->wall_ns;
	phase->overlaps = true;
	detail->rss_start_bytes = pass->rss_start_bytes;
	detail->rss_end_bytes = pass->rss_end_bytes;

	parser->ends_with_total = bytes_equal(name, "total");
	if (parser->ends_with_total && ++parser->totals == 1)
		profile->run->wall_ns = pass->wall_ns;
	return parser->ends_with_total || has_args ? LINE_COMPLETE
	                                           : LINE_PARSED;
}

struct json_pass {
	struct profile *profile;
	struct rustc_pass pass;
	int64_t *value; /* the field for the latest key, or NULL */
	bool at_label;
};

static const char *visit(void *context, const struct json_token *token)
{
	struct json_pass *json = context;
	struct rustc_pass *pass = &json->pass;
	struct bytes text = token->text;

	if (token->kind == JSON_KEY) {
		json->at_label = bytes_equal(text, "pass");
		json->value = bytes_equal(text, "time") ? &pass->wall_ns
		              : bytes_equal(text, "rss_start")
		                      ? &pass->rss_start_bytes
		              : bytes_equal(text, "rss_end")
		                      ? &pass->rss_end_bytes
		                      : NULL;
	} else if (token->kind == JSON_STRING && json->at_label) {
		const char *label = profile_intern(json->profile, text);
		pass->label = (struct bytes){ label, strlen(label) };
	} else if (token->kind == JSON_NUMBER && json->value) {
		bool is_time = json->value == &pass->wall_ns;
		if (!scan_unsigned(&text, is_time ? FROM_SECONDS : AS_IS,
		                   json->value))
			return "a value is out of range";
	}
	return NULL;
}

static enum line_kind read_json(struct time_passes_parser *parser,
                                struct profile *profile, struct bytes *line)
{
	struct json_pass json = { .profile = profile, .pass = blank_pass };
	struct input *in = input_open_memory("pass", *line);
	struct error ignored;
	enum json_outcome outcome = json_read(in, visit, &json, &ignored);

	if (outcome != JSON_COMPLETE)
		*line = bytes_after(*line, input_offset(in));
	input_close(in);
	if (outcome != JSON_COMPLETE || json.pass.label.size == 0 ||
	    !known(json.pass.wall_ns))
		return LINE_MALFORMED;
	add_pass(parser, profile, &json.pass);
	return LINE_COMPLETE;
}

static bool scan_megabytes(struct bytes *at, int64_t *bytes)
{
	return scan_unsigned(at, FROM_MEGABYTES, bytes) && scan_text(at, "MB");
}

static bool scan_rss(struct bytes *at, struct rustc_pass *pass)
{
	int64_t change;

	if (scan_text(at, "; rss start:"))
		return scan_megabytes(at, &pass->rss_start_bytes);
	if (!(scan_text(at, "; rss:") || scan_text(at, "; rss end:")) ||
	    !scan_megabytes(at, &pass->rss_end_bytes))
		return false;
	if (!scan_text(at, "->"))
		return !bytes_equal(*at, "-");
	pass->rss_start_bytes = pass->rss_end_bytes;
	if (!scan_megabytes(at, &pass->rss_end_bytes))
		return false;
	return !scan_text(at, "(") ||
	       (scan_signed(at, AS_IS, &change) && scan_text(at, "MB )"));
}

static enum line_kind read_with_rss(struct time_passes_parser *parser,
                                    struct profile *profile, struct bytes *line)
{
	struct rustc_pass pass = blank_pass;

	if (!scan_unsigned(line, FROM_SECONDS, &pass.wall_ns) ||
	    !scan_rss(line, &pass))
		return LINE_MALFORMED;
	pass.label = bytes_trim(*line);
	if (bytes_contain(pass.label, "\t"))
		return LINE_MALFORMED;
	if (pass.label.size == 0 || (bytes_contain(pass.label, "(") &&
	                             !bytes_contain(pass.label, ")"))) {
		line->size = 0;
		return LINE_MALFORMED;
	}
	parser->shows_rss = true;
	return add_pass(parser, profile, &pass);
}

/* Anything may print `time: 1.250 seconds`, so this form must match closely. */
static enum line_kind read_bare(struct time_passes_parser *parser,
                                struct profile *profile, struct bytes line)
{
	struct rustc_pass pass = blank_pass;

	if (parser->shows_rss || !starts_with_three_decimals(line) ||
	    !scan_unsigned(&line, FROM_SECONDS, &pass.wall_ns))
		return LINE_UNRECOGNIZED;
	pass.label = bytes_trim(line);

	bool is_pass = bytes_start(line, "\t") || bytes_contain(line, "_") ||
	               bytes_equal(pass.label, "link") ||
	               bytes_equal(pass.label, "total");
	if (!is_pass || !is_blank(line.data[0]))
		return LINE_UNRECOGNIZED;
	return add_pass(parser, profile, &pass);
}

static enum line_kind read_line(void *parser, struct profile *profile,
                                struct bytes *line)
{
	struct bytes before;

	if (!scan_past(line, "time:", &before))
		return LINE_UNRECOGNIZED;
	scan_blanks(line);
	if (bytes_start(*line, "{") && bytes_contain(*line, "\"pass\""))
		return read_json(parser, profile, line);
	if (bytes_contain(*line, "; rss") ||
	    (starts_with_three_decimals(*line) &&
	     bytes_contain(*line, " rss:")))
		return read_with_rss(parser, profile, line);
	return before.size == 0 ? read_bare(parser, profile, *line)
	                        : LINE_UNRECOGNIZED;
}

static void finish(void *context, struct profile *profile)
{
	const struct time_passes_parser *parser = context;

	run_note(profile->run,
	         "rustc's passes overlap and have no start times, so their "
	         "times do not add up.");
	profile->producer.several =
		parser->totals + !parser->ends_with_total > 1;
	if (!parser->ends_with_total)
		profile_warn(
			profile,
			"cut short: rustc's last line, `total`, is missing");
}

const struct log_format rustc_time_passes_format = {
	.name = "rustc -Z time-passes",
	.tools = "rustc",
	.state_size = sizeof(struct time_passes_parser),
	.read = read_line,
	.finish = finish,
};
