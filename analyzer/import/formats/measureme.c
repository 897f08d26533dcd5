#include "import/formats/measureme.h"

#include <endian.h>
#include <inttypes.h>

#define FIRST_CONCRETE_ID (MEASUREME_METADATA_ID + 2)

/* Start and end have 48 bits. The top two ends mark instants and integers. */
#define FIRST_MARKER ((INT64_C(1) << 48) - 2)

enum {
	MAGIC_SIZE = 4,
	HEADER_SIZE = 8, /* of the file, and of each stream */
	PAGE_HEADER_SIZE = 5,
	/* rustc's pages have 128 to 256 KiB, except a stream's last. */
	FULL_PAGE_SIZE = 128 << 10,
	MAX_PAGE_SIZE = 16 << 20,
	EVENT_VALUES_SIZE = 16,

	STRING_REFERENCE = 0xfe,
	STRING_END = 0xff,
	MAX_STRING_DEPTH = 64,
	/* Strings may expand to this many times the size of the file. */
	MAX_EXPANSION = 64,
	MIN_BUDGET = 4 << 20,
};

static uint64_t little_endian(const char *data, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, data, size);
	return le64toh(value);
}

static int read_header(struct measureme *file, struct input *in,
                       struct error *err)
{
	struct bytes head;

	if (input_peek(in, HEADER_SIZE, &head, err) < 0)
		return -1;
	if (head.size < HEADER_SIZE)
		return fail(err, "%s: byte %zu: cut short in the header",
		            file->name, head.size);

	uint64_t version = little_endian(head.data + MAGIC_SIZE, 4);
	if (version != 8 && version != 9)
		return fail(err,
		            "%s: byte %d: self-profile format %" PRIu64
		            " is not supported, only 8 and 9 are",
		            file->name, MAGIC_SIZE, version);
	file->id_size = version == 8 ? sizeof(uint32_t) : sizeof(uint64_t);
	input_skip(in, HEADER_SIZE);
	return 0;
}

/* Returns 1 for a page, 0 at the end, or -1. */
static int read_page(struct measureme *file, struct input *in,
                     struct error *err)
{
	struct bytes page;

	if (input_peek(in, PAGE_HEADER_SIZE, &page, err) < 0)
		return -1;
	if (page.size < PAGE_HEADER_SIZE) {
		file->cut_short |= page.size > 0;
		return 0;
	}

	unsigned stream = (unsigned char)page.data[0];
	size_t size = (size_t)little_endian(page.data + 1, 4);
	if (stream >= MEASUREME_STREAMS)
		return fail(err,
		            "%s: byte %" PRIu64 ": a page of unknown kind %u",
		            file->name, input_offset(in), stream);
	if (size > MAX_PAGE_SIZE)
		return fail(err,
		            "%s: byte %" PRIu64
		            ": a page's length of %zu bytes "
		            "is over the limit of %d",
		            file->name, input_offset(in), size, MAX_PAGE_SIZE);

	input_skip(in, PAGE_HEADER_SIZE);
	if (input_peek(in, size, &page, err) < 0)
		return -1;
	file->cut_short |= page.size < size;
	if (stream == MEASUREME_STRINGS)
		file->strings_may_follow = size >= FULL_PAGE_SIZE;
	buffer_add(&file->streams[stream], page.data, MIN(size, page.size));
	input_skip(in, MIN(size, page.size));
	return 1;
}

static int check_streams(struct measureme *file, struct error *err)
{
	static const char *const magics[] = { "MMES", "MMSD", "MMSI" };
	static const char *const names[] = { "events", "strings",
		                             "string index" };

	for (size_t i = 0; i < MEASUREME_STREAMS; i++) {
		const struct buffer *stream = &file->streams[i];

		if (stream->size < HEADER_SIZE)
			file->cut_short = true;
		else if (memcmp(stream->data, magics[i], MAGIC_SIZE) != 0)
			return fail(err,
			            "%s: first page of the %s: no %s header",
			            file->name, names[i], magics[i]);
	}
	return 0;
}

static size_t record_count(const struct buffer *stream, size_t size)
{
	return stream->size < HEADER_SIZE ? 0
	                                  : (stream->size - HEADER_SIZE) / size;
}

/* An entry is a virtual id and the address of its string. */
static const char *index_entry(const struct measureme *file, size_t at)
{
	return file->streams[MEASUREME_INDEX].data + HEADER_SIZE +
	       at * 2 * file->id_size;
}

int measureme_read(struct measureme *file, struct input *in, struct error *err)
{
	int status;

	*file = (struct measureme){ .name = input_name(in) };
	if (read_header(file, in, err) < 0)
		return -1;
	while ((status = read_page(file, in, err)) > 0)
		continue;
	if (status < 0 || check_streams(file, err) < 0)
		return -1;

	size_t entries = record_count(&file->streams[MEASUREME_INDEX],
	                              2 * file->id_size);
	for (size_t at = 0; at < entries; at++)
		map_put(&file->entries,
		        little_endian(index_entry(file, at), file->id_size),
		        (uint32_t)at);
	file->budget = MIN_BUDGET + MAX_EXPANSION * input_offset(in);
	return 0;
}

static size_t event_size(const struct measureme *file)
{
	return 2 * file->id_size + EVENT_VALUES_SIZE;
}

size_t measureme_event_count(const struct measureme *file)
{
	return record_count(&file->streams[MEASUREME_EVENTS], event_size(file));
}

struct measureme_event measureme_event(const struct measureme *file, size_t at)
{
	const char *ids = file->streams[MEASUREME_EVENTS].data + HEADER_SIZE +
	                  at * event_size(file);
	const char *values = ids + 2 * file->id_size;
	struct measureme_event event = {
		.kind = little_endian(ids, file->id_size),
		.label = little_endian(ids + file->id_size, file->id_size),
		.thread = (uint32_t)little_endian(values, 4),
		.start = (int64_t)(little_endian(values + 4, 4) |
		                   little_endian(values + 14, 2) << 32),
		.end = (int64_t)(little_endian(values + 8, 4) |
		                 little_endian(values + 12, 2) << 32),
	};

	event.is_interval = event.end < FIRST_MARKER;
	return event;
}

/* Returns UINT64_MAX for an id that has no string. */
static uint64_t address_of(const struct measureme *file, uint64_t id)
{
	if (id >= FIRST_CONCRETE_ID)
		return id - FIRST_CONCRETE_ID;

	uint32_t entry = map_get(&file->entries, id);
	return entry == NONE
	               ? UINT64_MAX
	               : little_endian(index_entry(file, entry) + file->id_size,
	                               file->id_size);
}

/* The nested strings being expanded: the address of each one's next part. */
struct string_stack {
	uint64_t next[MAX_STRING_DEPTH];
	size_t depth;
};

/* Expands one part of the innermost string. Returns NULL, or an error. */
static const char *expand_part(struct measureme *file,
                               struct string_stack *stack, struct buffer *text)
{
	const struct buffer *strings = &file->streams[MEASUREME_STRINGS];
	const unsigned char *data = (const unsigned char *)strings->data;
	uint64_t start = stack->next[stack->depth - 1], end = start;

	while (end < strings->size && data[end] < STRING_REFERENCE)
		end++;
	if (file->budget <= end - start)
		return "strings expand to over 64 times the size of the file";
	file->budget -= end - start + 1;
	if (end > start)
		buffer_add(text, data + start, (size_t)(end - start));

	bool whole =
		end < strings->size && (data[end] == STRING_END ||
	                                strings->size - end > file->id_size);
	if (!whole && start != UINT64_MAX) {
		/* A killed rustc leaves whole pages only. */
		file->cut_short |= file->strings_may_follow;
		if (!file->cut_short)
			return "a string lies beyond the end of the strings";
	}
	if (!whole || data[end] == STRING_END) {
		stack->depth--;
		return NULL;
	}
	if (stack->depth == MAX_STRING_DEPTH)
		return "a string refers to itself, or nests over 64 deep";
	stack->next[stack->depth - 1] = end + 1 + file->id_size;
	stack->next[stack->depth++] = address_of(
		file, little_endian(strings->data + end + 1, file->id_size));
	return NULL;
}

int measureme_string(struct measureme *file, uint64_t id, struct buffer *text,
                     struct error *err)
{
	struct string_stack stack;

	stack.next[0] = address_of(file, id);
	for (stack.depth = 1; stack.depth > 0;) {
		const char *problem = expand_part(file, &stack, text);
		if (problem)
			return fail(err,
			            "%s: byte %" PRIu64 " of the strings: %s",
			            file->name, stack.next[0], problem);
	}
	return 0;
}

void measureme_release(struct measureme *file)
{
	for (size_t i = 0; i < MEASUREME_STREAMS; i++)
		buffer_release(&file->streams[i]);
	map_release(&file->entries);
}
