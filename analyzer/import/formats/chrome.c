/*
 * The Trace Event Format of Chrome, as clang, lld, zig, scalac and phasetrace
 * itself write it: an array of events, alone or under the key "traceEvents".
 */

#include "base/hash.h"
#include "import/formats/chrome_events.h"
#include "import/importer.h"
#include "import/scan.h"
#include "io/json_reader.h"

/* The JSON keys that we read, at any depth. */
enum key {
	KEY_OTHER,
	KEY_TRACE_EVENTS,
	KEY_BEGINNING,
	KEY_PH,
	KEY_TS,
	KEY_DUR,
	KEY_PID,
	KEY_TID,
	KEY_NAME,
	KEY_CAT,
	KEY_ID,
	KEY_ARGS,
	KEY_DETAIL,
	KEY_UNIT,
	KEY_CAUSE,
	KEY_AVERAGE,
};

struct chrome_reader {
	struct profile *profile;
	struct chrome_events events;
	struct chrome_event event;
	VECTOR(const char *) args;

	unsigned event_depth; /* 0 outside the array of events */
	enum key top_key, event_key, args_key;
	const char *problem; /* reported only if the object is an event */
	int64_t beginning_ns;
	bool is_trace; /* and not some other JSON */
};

/* Half of all tokens are keys. This compiles to comparisons of integers. */
static enum key find_key(struct bytes text)
{
#define KEY(name, key)                                                         \
	if (bytes_equal(text, name))                                           \
	return key
	KEY("ph", KEY_PH);
	KEY("ts", KEY_TS);
	KEY("dur", KEY_DUR);
	KEY("pid", KEY_PID);
	KEY("tid", KEY_TID);
	KEY("name", KEY_NAME);
	KEY("args", KEY_ARGS);
	KEY("detail", KEY_DETAIL);
	KEY("cat", KEY_CAT);
	KEY("id", KEY_ID);
	KEY("id2", KEY_ID);
	KEY("unit", KEY_UNIT);
	KEY("cause", KEY_CAUSE);
	KEY("avg ms", KEY_AVERAGE);
	KEY("traceEvents", KEY_TRACE_EVENTS);
	KEY("beginningOfTime", KEY_BEGINNING);
#undef KEY
	return KEY_OTHER;
}

static bool is_text(const struct json_token *token)
{
	return token->kind == JSON_STRING || token->kind == JSON_NUMBER;
}

/* Some writers quote their numbers. Returns UNKNOWN for anything else. */
static int64_t microseconds(const struct json_token *token)
{
	struct bytes text = token->text;
	int64_t time_ns;

	return scan_number(&text, FROM_MICROSECONDS, &time_ns) && text.size == 0
	               ? time_ns
	               : UNKNOWN;
}

static struct chrome_id read_id(struct chrome_reader *reader, struct bytes text)
{
	struct bytes rest = text;
	struct chrome_id id = { .number = UNKNOWN };

	if (!scan_integer(&rest, &id.number) || rest.size > 0)
		id.label = profile_intern(reader->profile, text);
	return id;
}

static void read_member(struct chrome_reader *reader,
                        const struct json_token *token)
{
	struct chrome_event *event = &reader->event;

	switch (reader->event_key) {
	case KEY_PH:
		event->type = *(token->text.size == 1 ? token->text.data : "?");
		break;
	case KEY_TS:
		event->time_ns = microseconds(token);
		break;
	case KEY_DUR:
		event->wall_ns = microseconds(token);
		if (event->wall_ns < 0 || event->wall_ns > MEASURE_LIMIT)
			reader->problem = "\"dur\" is not a length of time";
		break;
	case KEY_PID:
		event->process = read_id(reader, token->text);
		break;
	case KEY_TID:
		event->thread = read_id(reader, token->text);
		break;
	case KEY_NAME:
		event->name = profile_intern(reader->profile, token->text);
		break;
	case KEY_CAT:
		event->category = profile_intern(reader->profile, token->text);
		break;
	case KEY_ID:
		event->async_id =
			hash_bytes(0, token->text.data, token->text.size);
		break;
	default:
		break;
	}
}

static void read_argument(struct chrome_reader *reader, struct bytes text)
{
	struct chrome_event *event = &reader->event;

	switch (reader->args_key) {
	case KEY_DETAIL:
	case KEY_ARGS:
		VECTOR_PUSH(&reader->args,
		            profile_intern(reader->profile, text));
		break;
	case KEY_NAME:
		event->name_arg = profile_intern(reader->profile, text);
		break;
	case KEY_UNIT:
		event->unit = profile_intern(reader->profile, text);
		break;
	case KEY_CAUSE:
		event->cause = profile_intern(reader->profile, text);
		break;
	case KEY_AVERAGE:
		event->has_average = true;
		break;
	default:
		break;
	}
}

static const char *read_event_boundary(struct chrome_reader *reader,
                                       enum json_kind kind)
{
	struct chrome_event *event = &reader->event;

	if (kind == JSON_OBJECT) {
		*event = blank_chrome_event;
		reader->args.count = 0;
		reader->event_key = KEY_OTHER;
		reader->problem = NULL;
		return NULL;
	}
	if (kind != JSON_END)
		return reader->is_trace ? "an event is not an object" : NULL;
	if (!event->type)
		return NULL;

	reader->is_trace = true;
	if (reader->problem && event->type == 'X')
		return reader->problem;
	event->args = reader->args.items;
	event->arg_count = reader->args.count;
	const char *problem = chrome_events_add(&reader->events, event);
	event->type = '\0';
	return problem;
}

static void read_inside_event(struct chrome_reader *reader,
                              const struct json_token *token)
{
	unsigned level = token->depth - reader->event_depth;

	if (token->kind == JSON_KEY) {
		if (level == 1)
			reader->event_key = find_key(token->text);
		if (level <= 2)
			reader->args_key =
				level == 2 ? find_key(token->text) : KEY_OTHER;
	} else if (is_text(token)) {
		if (level == 1 || reader->event_key == KEY_ID)
			read_member(reader, token);
		else if (reader->event_key == KEY_ARGS)
			read_argument(reader, token->text);
	}
}

static const char *read_outside_events(struct chrome_reader *reader,
                                       const struct json_token *token)
{
	reader->event_depth = 0;
	if (token->depth == 0 && token->kind == JSON_ARRAY)
		reader->event_depth = 1;
	if (token->depth != 1 || token->kind == JSON_END)
		return NULL;

	if (token->kind == JSON_KEY) {
		reader->top_key = find_key(token->text);
		reader->is_trace |= reader->top_key == KEY_TRACE_EVENTS;
	} else if (reader->top_key == KEY_BEGINNING) {
		reader->beginning_ns = microseconds(token);
	} else if (reader->top_key == KEY_TRACE_EVENTS) {
		if (token->kind != JSON_ARRAY)
			return "\"traceEvents\" is not an array";
		reader->event_depth = 2;
	}
	return NULL;
}

static const char *visit(void *context, const struct json_token *token)
{
	struct chrome_reader *reader = context;

	if (reader->event_depth == 0 || token->depth < reader->event_depth)
		return read_outside_events(reader, token);
	if (token->depth == reader->event_depth)
		return read_event_boundary(reader, token->kind);
	read_inside_event(reader, token);
	return NULL;
}

static enum import_result finish_trace(struct chrome_reader *reader,
                                       struct input *in,
                                       enum json_outcome outcome,
                                       struct error *err)
{
	if (outcome == JSON_FAILED)
		return reader->is_trace ? IMPORT_FAILED : IMPORT_FOREIGN;
	if (!reader->is_trace) {
		fail(err, "%s: " NO_PROFILE ": JSON without trace events",
		     input_name(in));
		return IMPORT_FOREIGN;
	}
	if (outcome == JSON_CUT_SHORT)
		profile_warn_cut(reader->profile, in);

	const char *problem =
		chrome_events_finish(&reader->events, reader->beginning_ns);
	return problem ? fail(err, "%s: %s", input_name(in), problem)
	               : IMPORT_DONE;
}

static enum import_result load(struct input *in, struct profile *profile,
                               struct error *err)
{
	struct chrome_reader reader = {
		.profile = profile,
		.events = chrome_events_start(profile),
		.beginning_ns = UNKNOWN,
	};
	enum json_outcome outcome = json_read(in, visit, &reader, err);
	enum import_result result = finish_trace(&reader, in, outcome, err);

	chrome_events_release(&reader.events);
	VECTOR_RELEASE(&reader.args);
	return result;
}

static char next_symbol(struct bytes *at)
{
	while (at->size > 0) {
		char character = at->data[0];
		*at = bytes_after(*at, 1);
		if (!strchr(" \t\r\n", character))
			return character;
	}
	return '\0';
}

/* Detects a log of JSON lines, such as cargo's, which also begins with `{`. */
static bool begins_with_record(struct bytes head)
{
	struct bytes line;

	if (bytes_contain(head, "\"traceEvents\""))
		return false;
	if (bytes_start(head, "{\"reason\":") ||
	    bytes_start(head, "{\"$message_type\":"))
		return true;
	return scan_past(&head, "\n", &line) && next_symbol(&head) &&
	       (bytes_end(line, "}") || bytes_end(line, "}\r"));
}

static bool recognizes(struct bytes head)
{
	struct bytes rest = head;
	char first = next_symbol(&rest);
	char second = next_symbol(&rest);

	if (first == '{')
		return second == '"' && !begins_with_record(head);
	return first == '[' &&
	       (second == '{' || (second == '[' && next_symbol(&rest) == '['));
}

const struct file_format chrome_format = {
	.tools = "clang* *lld* zig java scalac rustc",
	.recognizes = recognizes,
	.load = load,
};
