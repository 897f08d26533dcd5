#include "import/formats/eventlog.h"

#include "base/measure.h"
#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
	MARKER_SIZE = 4,
	TYPE_COUNT = 1 << 16,
	/* An event's type, time and, if it varies, size. */
	EVENT_HEAD_SIZE = 12,
	MAX_DESCRIPTION_SIZE = 1 << 20,

	BLOCK_MARKER = 18,
	DATA_END = 0xffff,
	NO_CAPABILITY = 0xffff,

	/* `sizes` holds each size plus 1, so that 0 can mean undeclared. */
	UNDECLARED = 0,
	VARIABLE_SIZE = 0xffff,
};

uint64_t eventlog_take(struct bytes *body, size_t size)
{
	uint64_t value = 0;

	if (body->size < size) {
		body->size = 0;
		return 0;
	}
	for (size_t i = 0; i < size; i++)
		value = value << 8 | (unsigned char)body->data[i];
	*body = bytes_after(*body, size);
	return value;
}

static int fail_at_offset(const struct eventlog *log, struct error *err)
{
	return fail_within(err, "%s: byte %" PRIu64, input_name(log->in),
	                   input_offset(log->in));
}

/* Peeks at the next bytes of the header, and fails if the file ends first. */
static int peek_header(struct eventlog *log, size_t size, struct bytes *next,
                       struct error *err)
{
	if (input_peek(log->in, size, next, err) < 0)
		return -1;
	if (next->size >= size)
		return 0;
	fail(err, "the eventlog is cut short within its header");
	return fail_at_offset(log, err);
}

static int expect_marker(struct eventlog *log, const char *marker,
                         struct error *err)
{
	struct bytes next;

	if (peek_header(log, MARKER_SIZE, &next, err) < 0)
		return -1;
	if (memcmp(next.data, marker, MARKER_SIZE) != 0) {
		fail(err, "the eventlog's header lacks its marker \"%s\"",
		     marker);
		return fail_at_offset(log, err);
	}
	input_skip(log->in, MARKER_SIZE);
	return 0;
}

/* Skips a 32-bit length and that many bytes. */
static int skip_description(struct eventlog *log, struct error *err)
{
	struct bytes next;

	if (peek_header(log, sizeof(uint32_t), &next, err) < 0)
		return -1;

	size_t size = (size_t)eventlog_take(&next, sizeof(uint32_t));
	if (size > MAX_DESCRIPTION_SIZE) {
		fail(err,
		     "a description's length of %zu bytes is over the limit of "
		     "%d",
		     size, MAX_DESCRIPTION_SIZE);
		return fail_at_offset(log, err);
	}
	if (peek_header(log, sizeof(uint32_t) + size, &next, err) < 0)
		return -1;
	input_skip(log->in, sizeof(uint32_t) + size);
	return 0;
}

static int read_type(struct eventlog *log, struct error *err)
{
	struct bytes next;

	if (expect_marker(log, "etb", err) < 0 ||
	    peek_header(log, 2 * sizeof(uint16_t), &next, err) < 0)
		return -1;

	uint64_t type = eventlog_take(&next, sizeof(uint16_t));
	log->sizes[type] = (int32_t)eventlog_take(&next, sizeof(uint16_t)) + 1;
	input_skip(log->in, 2 * sizeof(uint16_t));
	/* The type's description, and then a field for extensions. */
	for (int i = 0; i < 2; i++) {
		if (skip_description(log, err) < 0)
			return -1;
	}
	return expect_marker(log, "ete", err);
}

int eventlog_open(struct eventlog *log, struct input *in, struct error *err)
{
	static const char *const closing_markers[] = { "hete", "hdre", "datb" };
	struct bytes next;

	*log = (struct eventlog){ in, ALLOCATE(int32_t, TYPE_COUNT),
		                  NO_CAPABILITY, false };
	if (expect_marker(log, EVENTLOG_MAGIC, err) < 0 ||
	    expect_marker(log, "hetb", err) < 0)
		return -1;
	for (;;) {
		if (peek_header(log, MARKER_SIZE, &next, err) < 0)
			return -1;
		if (bytes_start(next, closing_markers[0]))
			break;
		if (read_type(log, err) < 0)
			return -1;
	}
	for (size_t i = 0; i < COUNT_OF(closing_markers); i++) {
		if (expect_marker(log, closing_markers[i], err) < 0)
			return -1;
	}
	return 0;
}

static int end_early(struct eventlog *log)
{
	log->cut_short = true;
	return 0;
}

/* A block's marker has its size, its end time and its capability. */
static void enter_block(struct eventlog *log, struct bytes body)
{
	eventlog_take(&body, sizeof(uint32_t));
	eventlog_take(&body, sizeof(uint64_t));
	log->capability = (uint16_t)eventlog_take(&body, sizeof(uint16_t));
}

int eventlog_next(struct eventlog *log, struct eventlog_event *event,
                  struct error *err)
{
	struct bytes next;

	if (input_peek(log->in, EVENT_HEAD_SIZE, &next, err) < 0)
		return -1;

	struct bytes head = next;
	event->type = (uint16_t)eventlog_take(&head, sizeof(uint16_t));
	if (event->type == DATA_END)
		return 0;
	if (next.size < sizeof(uint16_t))
		return end_early(log);
	if (log->sizes[event->type] == UNDECLARED) {
		fail(err, "an event of type %u, which the header does not list",
		     event->type);
		return fail_at_offset(log, err);
	}

	size_t size = (size_t)log->sizes[event->type] - 1;
	size_t head_size = EVENT_HEAD_SIZE -
	                   (size == VARIABLE_SIZE ? 0 : sizeof(uint16_t));
	uint64_t time_ns = eventlog_take(&head, sizeof(uint64_t));
	if (size == VARIABLE_SIZE)
		size = (size_t)eventlog_take(&head, sizeof(uint16_t));
	if (input_peek(log->in, head_size + size, &next, err) < 0)
		return -1;
	if (next.size < head_size + size)
		return end_early(log);
	if (time_ns > MEASURE_LIMIT) {
		fail(err, "an event's time is years after the program's start");
		return fail_at_offset(log, err);
	}

	event->time_ns = (int64_t)time_ns;
	event->body = (struct bytes){ next.data + head_size, size };
	if (event->type == BLOCK_MARKER)
		enter_block(log, event->body);
	event->capability = log->capability;
	input_skip(log->in, head_size + size);
	return 1;
}

void eventlog_close(struct eventlog *log)
{
	free(log->sizes);
}
