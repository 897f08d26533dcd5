#include "io/json_reader.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

struct reader {
	struct input *in;
	yajl_handle parser;
	json_visitor *visit;
	void *context;
	unsigned depth;
	uint64_t lines; /* that ended before the unread bytes */
	bool advanced;  /* by at least one token */
	const char *fault;
};

static int emit(void *context, enum json_kind kind, const void *text,
                size_t size)
{
	struct reader *reader = context;
	struct json_token token = { kind, reader->depth, { text, size } };

	reader->advanced = true;
	reader->fault = reader->visit(reader->context, &token);
	return !reader->fault;
}

static int on_null(void *reader)
{
	return emit(reader, JSON_CONSTANT, "null", strlen("null"));
}

static int on_boolean(void *reader, int value)
{
	const char *text = value ? "true" : "false";

	return emit(reader, JSON_CONSTANT, text, strlen(text));
}

static int on_number(void *reader, const char *text, size_t size)
{
	return emit(reader, JSON_NUMBER, text, size);
}

static int on_string(void *reader, const unsigned char *text, size_t size)
{
	return emit(reader, JSON_STRING, text, size);
}

static int on_key(void *reader, const unsigned char *text, size_t size)
{
	return emit(reader, JSON_KEY, text, size);
}

static int descend(struct reader *reader, enum json_kind kind)
{
	_Static_assert(JSON_MAX_DEPTH == 128, "the message names the limit");
	if (reader->depth == JSON_MAX_DEPTH) {
		reader->fault = "nested deeper than the limit of 128 levels";
		return false;
	}

	int accepted = emit(reader, kind, "", 0);
	reader->depth++;
	return accepted;
}

static int on_object(void *reader)
{
	return descend(reader, JSON_OBJECT);
}

static int on_array(void *reader)
{
	return descend(reader, JSON_ARRAY);
}

static int on_end(void *context)
{
	struct reader *reader = context;

	reader->depth--;
	return emit(reader, JSON_END, "", 0);
}

static const yajl_callbacks callbacks = {
	.yajl_null = on_null,
	.yajl_boolean = on_boolean,
	.yajl_number = on_number,
	.yajl_string = on_string,
	.yajl_start_map = on_object,
	.yajl_map_key = on_key,
	.yajl_end_map = on_end,
	.yajl_start_array = on_array,
	.yajl_end_array = on_end,
};

/* yajl does not check what its allocator returns. */
static void *resize_block(void *context, void *block, size_t size)
{
	(void)context;
	return reallocate(block, size, 1);
}

static void *new_block(void *context, size_t size)
{
	return resize_block(context, NULL, size);
}

static void free_block(void *context, void *block)
{
	(void)context;
	free(block);
}

static void consume(struct reader *reader, struct bytes chunk)
{
	const char *end = chunk.data + chunk.size;

	for (const char *at = chunk.data;
	     (at = memchr(at, '\n', (size_t)(end - at))); at++)
		reader->lines++;
	input_skip(reader->in, chunk.size);
}

static enum json_outcome refuse(const struct reader *reader, const char *cause,
                                struct error *err)
{
	return fail(err, "%s: line %" PRIu64 ", byte %" PRIu64 ": %.*s",
	            input_name(reader->in), reader->lines + 1,
	            input_offset(reader->in), (int)strcspn(cause, "\n"), cause);
}

/* A crash leaves zeros after a cut, and an editor the end of a line. */
static bool only_padding_follows(struct reader *reader)
{
	struct error ignored;
	struct bytes rest;

	while (input_peek(reader->in, 1, &rest, &ignored) == 0) {
		if (rest.size == 0)
			return true;
		for (size_t i = 0; i < rest.size; i++) {
			if (!strchr("\r\n", rest.data[i]))
				return false;
		}
		input_skip(reader->in, rest.size);
	}
	return false;
}

static enum json_outcome explain(struct reader *reader, struct bytes chunk,
                                 struct error *err)
{
	chunk.size = MIN(chunk.size, yajl_get_bytes_consumed(reader->parser));
	consume(reader, chunk);
	if (reader->fault)
		return refuse(reader, reader->fault, err);

	unsigned char *cause = yajl_get_error(reader->parser, false, NULL, 0);
	refuse(reader, (const char *)cause, err);
	yajl_free_error(reader->parser, cause);

	struct error ignored;
	struct bytes rest;
	bool padded = input_peek(reader->in, 1, &rest, &ignored) == 0 &&
	              rest.size > 0 && reader->depth > 0 &&
	              strstr(err->message, "lexical error") &&
	              only_padding_follows(reader);
	return padded ? JSON_CUT_SHORT : JSON_FAILED;
}

static enum json_outcome parse(struct reader *reader, struct error *err)
{
	/* yajl rescans a token with each chunk, so they must keep doubling. */
	size_t pending = 0;
	bool started = false;

	for (;;) {
		struct bytes chunk;
		if (input_peek(reader->in, pending + 1, &chunk, err) < 0)
			return JSON_FAILED;
		if (chunk.size == 0)
			return started && reader->depth == 0 ? JSON_COMPLETE
			                                     : JSON_CUT_SHORT;
		reader->advanced = false;
		if (yajl_parse(reader->parser,
		               (const unsigned char *)chunk.data,
		               chunk.size) != yajl_status_ok)
			return explain(reader, chunk, err);
		consume(reader, chunk);
		started = started || reader->advanced;
		pending = reader->advanced ? 0 : pending + chunk.size;
		if (pending > JSON_MAX_TOKEN_SIZE)
			return refuse(reader,
			              "a value is over the limit of 64 MiB",
			              err);
	}
}

enum json_outcome json_read(struct input *in, json_visitor *visit,
                            void *context, struct error *err)
{
	struct reader reader = { .in = in, .visit = visit, .context = context };
	yajl_alloc_funcs allocator = { new_block, resize_block, free_block,
		                       NULL };

	reader.parser = yajl_alloc(&callbacks, &allocator, &reader);
	/* File names need not be UTF-8. Whoever prints them repairs them. */
	yajl_config(reader.parser, yajl_dont_validate_strings, 1);

	enum json_outcome outcome = parse(&reader, err);
	yajl_free(reader.parser);
	return outcome;
}
