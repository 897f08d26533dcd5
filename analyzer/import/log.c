#include "import/log.h"

#include "base/memory.h"
#include "import/log_lines.h"
#include "import/scan.h"

#include <inttypes.h>

enum {
	SAMPLE_SIZE = 4 << 10,
	/* In random data, one byte in ten is a control that text lacks. */
	TEXT_BYTES_PER_CONTROL = 20,
	LONGEST_QUOTE = 40,
};

/* One format's view of the log. */
struct listener {
	const struct log_format *format;
	void *state;
	struct profile profile;
	bool heard; /* it has taken a line */

	/* A bad line is forgiven if it is the last and merely stops early. */
	uint64_t bad_line;
	bool merely_short;
	struct error complaint;
};

struct log {
	struct log_lines lines;
	VECTOR(struct listener) listeners;
	struct listener *latest; /* that took the line before, or NULL */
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

static void note_bad_line(struct listener *listener,
                          const struct log_lines *lines, struct bytes rest)
{
	const char *file = input_name(lines->in),
		   *format = listener->format->name;

	rest = bytes_trim(rest);
	listener->bad_line = lines->number;
	listener->merely_short = rest.size == 0 || !lines->terminated;
	if (rest.size == 0)
		fail(&listener->complaint,
		     "%s: line %" PRIu64 ": this line of %s ends too early",
		     file, lines->number, format);
	else
		fail(&listener->complaint,
		     "%s: line %" PRIu64 ": unexpected \"%.*s\" in %s", file,
		     lines->number, (int)MIN(rest.size, (size_t)LONGEST_QUOTE),
		     rest.data, format);
}

/* Nothing is known to be missing, so the run gets no note. */
static void doubt_last_line(struct listener *listener, uint64_t number)
{
	struct profile *profile = &listener->profile;

	if (!profile->warning)
		profile->warning = pool_format(
			&profile->run->strings,
			"%s: line %" PRIu64 " has no end, and may be cut short",
			profile->run->source, number);
}

static enum line_kind offer(struct listener *listener,
                            const struct log_lines *lines, struct bytes line)
{
	enum line_kind kind = listener->format->read(listener->state,
	                                             &listener->profile, &line);

	if (kind == LINE_FOREIGN)
		return kind;
	if (listener->bad_line)
		listener->merely_short = false;
	else if (kind == LINE_BAD)
		note_bad_line(listener, lines, line);
	listener->heard = listener->heard || kind != LINE_BAD;
	return kind;
}

static void offer_to_all(struct log *log, struct bytes line)
{
	struct listener *taker = NULL;
	enum line_kind kind = LINE_FOREIGN;

	FOR_EACH (listener, &log->listeners) {
		kind = offer(listener, &log->lines, line);
		if (kind != LINE_FOREIGN) {
			taker = listener;
			break;
		}
	}
	if (!log->lines.terminated && kind == LINE_TAKEN)
		doubt_last_line(taker, log->lines.number);
	if (!log->lines.terminated && kind == LINE_FOREIGN && log->latest)
		doubt_last_line(log->latest, log->lines.number);
	log->latest = taker;
}

static int read_lines(struct log *log, struct error *err)
{
	struct bytes line;
	int status;

	while ((status = log_lines_next(&log->lines, &line, err)) > 0)
		offer_to_all(log, line);
	/* The cut may lie within the indentation of a row. */
	if (log->latest && log->lines.ends_in_blanks)
		doubt_last_line(log->latest, log->lines.number);
	return status;
}

static void finish(struct listener *listener, const struct input *in)
{
	struct profile *profile = &listener->profile;

	if (listener->bad_line)
		profile_warn(profile, "cut short in line %" PRIu64,
		             listener->bad_line);
	if (input_cut_short(in))
		profile_warn_cut(profile, in);
	listener->format->finish(listener->state, profile);
	free(listener->state);
}

static enum import_result judge(const struct log *log, struct error *err)
{
	const char *file = input_name(log->lines.in);
	enum import_result result = IMPORT_FOREIGN;

	fail(err, "%s: " NO_PROFILE, file);
	FOR_EACH (listener, &log->listeners) {
		if (listener->bad_line)
			*err = listener->complaint;
		else if (listener->heard)
			fail(err,
			     "%s: line %" PRIu64 ": %s ends without any timing",
			     file, log->lines.number, listener->format->name);
		if (profile_is_empty(&listener->profile))
			continue;
		if (listener->bad_line && !listener->merely_short)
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
			&log.listeners,
			(struct listener){
				.format = formats[i],
				.state = allocate(1, formats[i]->state_size),
				.profile = profile_new(input_name(in),
		                                       formats[i]->tools),
			});

	int status = read_lines(&log, err);
	FOR_EACH (listener, &log.listeners)
		finish(listener, in);

	enum import_result result =
		status < 0 ? IMPORT_FAILED : judge(&log, err);
	FOR_EACH (listener, &log.listeners) {
		if (result == IMPORT_DONE &&
		    !profile_is_empty(&listener->profile))
			VECTOR_PUSH(&found->list, listener->profile);
		else
			profile_release(&listener->profile);
	}
	VECTOR_RELEASE(&log.listeners);
	log_lines_release(&log.lines);
	return result;
}
