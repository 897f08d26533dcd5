/*
 * Finds profiles in a build log. One parser for each format runs over the log,
 * and a line goes to the first parser that recognizes it. A malformed line is
 * skipped with a warning, since parallel jobs tear each other's lines and a
 * killed build leaves its last line unfinished. If most lines of a format are
 * malformed, it is not one that we can read, and the import fails.
 */

#include "import/log.h"

#include "base/memory.h"
#include "import/log_lines.h"
#include "import/scan.h"

#include <inttypes.h>

enum {
	SAMPLE_SIZE = 4 << 10,
	/* About one random byte in ten is a control that text never has. */
	TEXT_BYTES_PER_CONTROL = 20,
	LONGEST_QUOTE = 40,
};

/* The state of one format while the log is read. */
struct log_parser {
	const struct log_format *format;
	void *state;
	struct profile profile;
	uint64_t good_lines, bad_lines;

	/* The first malformed line's number, or 0. */
	uint64_t bad_line;
	bool only_truncated;
	struct error error; /* without the name of the file */
};

struct log {
	struct log_lines lines;
	VECTOR(struct log_parser) parsers;
	struct log_parser *latest; /* parsed the previous line, or NULL */
};

static bool is_binary(struct bytes head)
{
	size_t size = MIN(head.size, (size_t)SAMPLE_SIZE), controls = 0;

	for (size_t i = 0; i < size; i++) {
		unsigned char byte = (unsigned char)head.data[i];
		controls += byte < ' ' && (byte < '\a' || byte > '\r') &&
		            byte != '\x1b';
	}
	return controls > size / TEXT_BYTES_PER_CONTROL;
}

static void note_bad_line(struct log_parser *parser,
                          const struct log_lines *lines, struct bytes rest)
{
	const char *format = parser->format->name;

	rest = bytes_trim(rest);
	parser->bad_line = lines->number;
	parser->only_truncated = rest.size == 0 || !lines->terminated;
	if (rest.size == 0)
		fail(&parser->error,
		     "line %" PRIu64 ": this line of %s ends too early",
		     lines->number, format);
	else
		fail(&parser->error,
		     "line %" PRIu64 ": unexpected \"%.*s\" in %s",
		     lines->number, (int)MIN(rest.size, (size_t)LONGEST_QUOTE),
		     rest.data, format);
}

/* The line may be complete, so this warns but adds no note to the run. */
static void warn_unterminated(struct log_parser *parser, uint64_t number)
{
	struct profile *profile = &parser->profile;

	if (!profile->warning)
		profile->warning = pool_format(
			&profile->run->strings,
			"%s: line %" PRIu64 " has no end, and may be cut short",
			profile->run->source, number);
}

static enum line_kind try_parser(struct log_parser *parser,
                                 const struct log_lines *lines,
                                 struct bytes line)
{
	enum line_kind kind =
		parser->format->read(parser->state, &parser->profile, &line);

	if (kind == LINE_UNRECOGNIZED)
		return kind;
	if (parser->bad_line)
		parser->only_truncated = false;
	else if (kind == LINE_MALFORMED)
		note_bad_line(parser, lines, line);
	parser->bad_lines += kind == LINE_MALFORMED;
	parser->good_lines += kind != LINE_MALFORMED;
	return kind;
}

static void parse_line(struct log *log, struct bytes line)
{
	struct log_parser *previous = log->latest;

	log->latest = NULL;
	FOR_EACH (parser, &log->parsers) {
		enum line_kind kind = try_parser(parser, &log->lines, line);
		if (kind == LINE_UNRECOGNIZED)
			continue;
		if (!log->lines.terminated && kind == LINE_PARSED)
			warn_unterminated(parser, log->lines.number);
		log->latest = parser;
		return;
	}
	if (!log->lines.terminated && previous)
		warn_unterminated(previous, log->lines.number);
}

static int read_lines(struct log *log, struct error *err)
{
	struct bytes line;
	int status;

	while ((status = log_lines_next(&log->lines, &line, err)) > 0)
		parse_line(log, line);
	/* The log may be truncated inside a row's indentation. */
	if (log->latest && log->lines.ends_in_blanks)
		warn_unterminated(log->latest, log->lines.number);
	return status;
}

static void finish(struct log_parser *parser, const struct input *in)
{
	struct profile *profile = &parser->profile;

	if (parser->only_truncated)
		profile_warn(profile, "cut short in line %" PRIu64,
		             parser->bad_line);
	else if (parser->bad_lines == 1)
		profile_warn(profile, "%s; skipped that line",
		             parser->error.message);
	else if (parser->bad_lines > 1)
		profile_warn(profile,
		             "%s; skipped that line and %" PRIu64 " more",
		             parser->error.message, parser->bad_lines - 1);
	if (input_cut_short(in))
		profile_warn_cut(profile, in);
	parser->format->finish(parser->state, profile);
	if (profile->producer.several)
		profile->run->wall_ns = UNKNOWN;
	free(parser->state);
}

static enum import_result import_outcome(const struct log *log,
                                         struct error *err)
{
	const char *file = input_name(log->lines.in);
	enum import_result result = IMPORT_FOREIGN;

	fail(err, "%s: " NO_PROFILE, file);
	FOR_EACH (parser, &log->parsers) {
		if (parser->profile.why_empty)
			fail(err, "%s: %s", file, parser->profile.why_empty);
		else if (parser->bad_line)
			fail(err, "%s: %s", file, parser->error.message);
		else if (parser->good_lines)
			fail(err,
			     "%s: line %" PRIu64 ": %s ends without any timing",
			     file, log->lines.number, parser->format->name);
		if (profile_is_empty(&parser->profile))
			continue;
		if (parser->bad_lines > parser->good_lines)
			return IMPORT_FAILED;
		result = IMPORT_DONE;
	}
	return result;
}

enum import_result log_load(struct input *in,
                            const struct log_format *const *formats,
                            struct profiles *found, struct error *err)
{
	struct log log = { .lines.in = in };
	struct bytes head;

	if (input_peek(in, SAMPLE_SIZE, &head, err) < 0)
		return IMPORT_FAILED;
	if (is_binary(head)) {
		fail(err, "%s: " NO_PROFILE, input_name(in));
		return IMPORT_FOREIGN;
	}
	for (size_t i = 0; formats[i]; i++)
		VECTOR_PUSH(
			&log.parsers,
			(struct log_parser){
				.format = formats[i],
				.state = allocate(1, formats[i]->state_size),
				.profile = profile_new(input_name(in),
		                                       formats[i]->tools),
			});

	int status = read_lines(&log, err);
	FOR_EACH (parser, &log.parsers)
		finish(parser, in);

	enum import_result result =
		status < 0 ? IMPORT_FAILED : import_outcome(&log, err);
	FOR_EACH (parser, &log.parsers) {
		if (result == IMPORT_DONE &&
		    !profile_is_empty(&parser->profile))
			VECTOR_PUSH(&found->list, parser->profile);
		else
			profile_release(&parser->profile);
	}
	VECTOR_RELEASE(&log.parsers);
	buffer_release(&log.lines.text);
	return result;
}
