/*
 * Tokens are read in place, from the input's own buffer. A token that crosses
 * the end of the buffer is read again after a refill. Strings are not checked
 * for UTF-8, since file names need not be valid: the outputs repair them.
 */

#include "io/json_reader.h"

#include "base/buffer.h"

#include <ctype.h>
#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>

/* What the grammar allows next. */
enum expectation {
	VALUE = 1 << 0,
	KEY = 1 << 1,
	COLON = 1 << 2,
	COMMA = 1 << 3,
	END = 1 << 4,
};

struct json_reader {
	struct input *in;
	json_visitor *visit;
	void *context;

	const char *end; /* of what the input shows */
	unsigned expected;
	unsigned depth;
	bool in_object[JSON_MAX_DEPTH + 1];
	struct buffer unescaped;
	uint64_t line;

	const char *fault;
	const char *fault_at;
};

/*
 * Each take_ function returns what follows its token. It returns NULL if that
 * is incomplete or, with `fault` set, wrong.
 */
static const char *reject(struct json_reader *reader, const char *at,
                          const char *fault)
{
	if (at < reader->end) {
		reader->fault = fault;
		reader->fault_at = at;
	}
	return NULL;
}

static inline const char *emit(struct json_reader *reader, enum json_kind kind,
                               struct bytes text, const char *next)
{
	struct json_token token = { kind, reader->depth, text };
	const char *fault = reader->visit(reader->context, &token);

	if (fault)
		return reject(reader, next - 1, fault);
	reader->expected = kind == JSON_KEY ? COLON
	                   : reader->depth  ? COMMA | END
	                                    : 0;
	return next;
}

static struct bytes between(const char *from, const char *to)
{
	return (struct bytes){ from, (size_t)(to - from) };
}

/* Finds the next quote, backslash or control byte, eight at a time. */
static inline const char *skip_plain_text(const char *at, const char *end)
{
	const uint64_t ones = UINT64_MAX / 0xff;

	for (uint64_t word; end - at >= (ptrdiff_t)sizeof word;
	     at += sizeof word) {
		memcpy(&word, at, sizeof word);
		word = le64toh(word);

		/* An ASCII byte gets its top bit if the subtraction borrows. */
		uint64_t found =
			(((word ^ ones * '"') - ones) |
		         ((word ^ ones * '\\') - ones) | (word - ones * ' ')) &
			~word & ones * 0x80;
		if (found)
			return at + __builtin_ctzll(found) / 8;
	}
	while (at < end && *at != '"' && *at != '\\' &&
	       (unsigned char)*at >= ' ')
		at++;
	return at;
}

static void add_utf8(struct buffer *text, uint32_t code)
{
	static const unsigned char leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	buffer_add_char(text, (char)(leads[more] | code >> 6 * more));
	while (more-- > 0)
		buffer_add_char(text, (char)(0x80 | (code >> 6 * more & 0x3f)));
}

/* Takes the four digits after `\u`. */
static const char *take_code(struct json_reader *reader, const char *at,
                             uint32_t *code)
{
	char digits[5] = "";

	for (size_t i = 0; i < 4; i++, at++) {
		if (at == reader->end || !isxdigit((unsigned char)*at))
			return reject(reader, at, "\\u lacks its four digits");
		digits[i] = *at;
	}
	*code = (uint32_t)strtoul(digits, NULL, 16);
	return at;
}

static const char *take_character(struct json_reader *reader, const char *at)
{
	uint32_t code = 0, low = 0;

	at = take_code(reader, at, &code);
	if (at && code >> 10 == 0xd800 >> 10 &&
	    bytes_start(between(at, reader->end), "\\u")) {
		const char *next = take_code(reader, at + 2, &low);
		if (!next || low >> 10 == 0xdc00 >> 10) {
			code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
			at = next;
		}
	}
	/* Half a surrogate pair becomes the replacement character. */
	add_utf8(&reader->unescaped,
	         code >> 11 == 0xd800 >> 11 ? 0xfffd : code);
	return at;
}

/* `at` follows the backslash. */
static const char *take_escape(struct json_reader *reader, const char *at)
{
	static const char written[] = "\"\\/bfnrt", meant[] = "\"\\/\b\f\n\r\t";

	if (at == reader->end)
		return NULL;
	if (*at == 'u')
		return take_character(reader, at + 1);

	const char *found = *at ? strchr(written, *at) : NULL;
	if (!found)
		return reject(reader, at, "an unknown escape in a string");
	buffer_add_char(&reader->unescaped, meant[found - written]);
	return at + 1;
}

static const char *take_escaped_string(struct json_reader *reader,
                                       const char *at, enum json_kind kind)
{
	struct buffer *text = &reader->unescaped;

	for (buffer_truncate(text, 0); at; at = take_escape(reader, at + 1)) {
		const char *plain = at;

		at = skip_plain_text(at, reader->end);
		if (at == reader->end || (*at != '"' && *at != '\\'))
			return reject(reader, at,
			              "a control character in a string");
		buffer_add(text, plain, (size_t)(at - plain));
		if (*at == '"')
			return emit(
				reader, kind,
				(struct bytes){ buffer_text(text), text->size },
				at + 1);
	}
	return NULL;
}

/* `at` follows the opening quote. */
static const char *take_string(struct json_reader *reader, const char *at)
{
	enum json_kind kind = reader->expected & KEY ? JSON_KEY : JSON_STRING;
	const char *stop = skip_plain_text(at, reader->end);

	if (stop < reader->end && *stop == '"')
		return emit(reader, kind, between(at, stop), stop + 1);
	return take_escaped_string(reader, at, kind);
}

static const char *take_digits(struct json_reader *reader, const char *first)
{
	const char *at = first;

	while (at < reader->end && *at >= '0' && *at <= '9')
		at++;
	return at > first && at < reader->end
	               ? at
	               : reject(reader, at, "a number lacks a digit");
}

static const char *take_number(struct json_reader *reader, const char *first)
{
	const char *at = take_digits(reader, first + (*first == '-'));

	if (at && *at == '.')
		at = take_digits(reader, at + 1);
	if (at && (*at == 'e' || *at == 'E')) {
		at++;
		at += at < reader->end && (*at == '+' || *at == '-');
		at = take_digits(reader, at);
	}
	return at ? emit(reader, JSON_NUMBER, between(first, at), at) : NULL;
}

static const char *complaint(const struct json_reader *reader)
{
	if (reader->expected & COMMA)
		return reader->in_object[reader->depth] ? "expected ',' or '}'"
		                                        : "expected ',' or ']'";
	return reader->expected & VALUE   ? "expected a JSON value"
	       : reader->expected & KEY   ? "expected a key in quotes"
	       : reader->expected & COLON ? "expected ':'"
	                                  : "more follows the end of the JSON";
}

static const char *take_constant(struct json_reader *reader, const char *first)
{
	const char *word = *first == 't'   ? "true"
	                   : *first == 'f' ? "false"
	                                   : "null";
	const char *at = first;

	for (; *word; word++, at++) {
		if (at == reader->end || *at != *word)
			return reject(reader, at, complaint(reader));
	}
	return emit(reader, JSON_CONSTANT, between(first, at), at);
}

static const char *take_opening(struct json_reader *reader, const char *at)
{
	bool object = *at == '{';

	_Static_assert(JSON_MAX_DEPTH == 128, "the message names the limit");
	if (reader->depth == JSON_MAX_DEPTH)
		return reject(reader, at,
		              "nested deeper than the limit of 128 levels");
	at = emit(reader, object ? JSON_OBJECT : JSON_ARRAY, between(at, at),
	          at + 1);
	reader->in_object[++reader->depth] = object;
	reader->expected = (object ? KEY : VALUE) | END;
	return at;
}

/* The commonest come first. */
static const char *take_token(struct json_reader *reader, const char *at)
{
	unsigned expected = reader->expected;
	bool in_object = reader->in_object[reader->depth];

	if (*at == '"' && expected & (KEY | VALUE))
		return take_string(reader, at + 1);
	if (*at == ':' && expected & COLON) {
		reader->expected = VALUE;
		return at + 1;
	}
	if (*at == ',' && expected & COMMA) {
		reader->expected = in_object ? KEY : VALUE;
		return at + 1;
	}
	if (*at == (in_object ? '}' : ']') && expected & END) {
		reader->depth--;
		return emit(reader, JSON_END, between(at, at), at + 1);
	}
	if (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') {
		reader->line += *at == '\n';
		return at + 1;
	}
	if (!(expected & VALUE))
		return reject(reader, at, complaint(reader));
	if (*at == '-' || (*at >= '0' && *at <= '9'))
		return take_number(reader, at);
	return *at == '{' || *at == '[' ? take_opening(reader, at)
	                                : take_constant(reader, at);
}

/* Returns how many bytes it used: up to a fault, or an incomplete token. */
static size_t take_tokens(struct json_reader *reader, struct bytes chunk)
{
	const char *at = chunk.data, *end = chunk.data + chunk.size;

	reader->end = end;
	for (const char *next; at < end && (next = take_token(reader, at));)
		at = next;
	return (size_t)((reader->fault ? reader->fault_at : at) - chunk.data);
}

/* A truncated file may end in zeros (a crash) or a newline (an editor). */
static bool only_padding_follows(struct input *in)
{
	struct error ignored;
	struct bytes rest;

	while (input_peek(in, 1, &rest, &ignored) == 0) {
		if (rest.size == 0)
			return true;
		for (size_t i = 0; i < rest.size; i++) {
			if (!strchr("\r\n", rest.data[i]))
				return false;
		}
		input_skip(in, rest.size);
	}
	return false;
}

static enum json_outcome refuse(const struct json_reader *reader,
                                struct error *err)
{
	fail(err, "%s: line %" PRIu64 ", byte %" PRIu64 ": %s",
	     input_name(reader->in), reader->line, input_offset(reader->in),
	     reader->fault);
	return reader->depth > 0 && only_padding_follows(reader->in)
	               ? JSON_CUT_SHORT
	               : JSON_FAILED;
}

static enum json_outcome parse(struct json_reader *reader, struct error *err)
{
	for (size_t wanted = 1;;) {
		struct bytes chunk;
		if (input_peek(reader->in, wanted, &chunk, err) < 0)
			return JSON_FAILED;

		size_t left = chunk.size - take_tokens(reader, chunk);
		input_skip(reader->in, chunk.size - left);
		if (!reader->fault && left > JSON_MAX_TOKEN_SIZE)
			reader->fault = "a value is over the limit of 64 MiB";
		if (reader->fault)
			return refuse(reader, err);
		if (chunk.size < wanted) {
			input_skip(reader->in, left);
			return reader->expected ? JSON_CUT_SHORT
			                        : JSON_COMPLETE;
		}
		/* Doubling bounds how often a long token is read again. */
		wanted = MIN(2 * left, (size_t)JSON_MAX_TOKEN_SIZE) + 1;
	}
}

enum json_outcome json_read(struct input *in, json_visitor *visit,
                            void *context, struct error *err)
{
	struct json_reader reader = {
		.in = in,
		.visit = visit,
		.context = context,
		.expected = VALUE,
		.line = 1,
	};
	enum json_outcome outcome = parse(&reader, err);

	buffer_release(&reader.unescaped);
	return outcome;
}
