#include "io/json_writer.h"

#include "base/disruptive.h"
#include "base/map.h"
#include "base/measure.h"
#include "base/utf8.h"

#include <math.h>
#include <string.h>

/* Bytes go straight into the stream's buffer: no lock, call or format. */
static void put(struct json_writer *json, char byte)
{
	putc_unlocked(byte, json->out);
}

static void put_bytes(struct json_writer *json, const char *bytes, size_t size)
{
	fwrite_unlocked(bytes, 1, size, json->out);
}

static void put_text(struct json_writer *json, const char *text)
{
	put_bytes(json, text, strlen(text));
}

static bool is_plain(unsigned char byte)
{
	return byte >= ' ' && byte < 0x7f && byte != '"' && byte != '\\' &&
	       byte != '<';
}

/* Writes one character that is not plain, and returns what follows it. */
static const char *put_special(struct json_writer *json, const char *text)
{
	uint32_t code;
	size_t length = utf8_decode(text, &code);

	if (length == 0) {
		put_text(json, "\\ufffd");
		return text + 1;
	}
	if (code == '"' || code == '\\') {
		put(json, '\\');
		put(json, *text);
	} else if (code == '\n') {
		put_text(json, "\\n");
	} else if (code == '\t') {
		put_text(json, "\\t");
	} else if (code == '<' || is_disruptive(code)) {
		fprintf(json->out, "\\u%04x", (unsigned)code);
	} else {
		put_bytes(json, text, length);
	}
	return text + length;
}

static void put_string(struct json_writer *json, const char *text)
{
	put(json, '"');
	while (*text) {
		const char *start = text;

		while (is_plain((unsigned char)*text))
			text++;
		put_bytes(json, start, (size_t)(text - start));
		if (*text)
			text = put_special(json, text);
	}
	put(json, '"');
}

static void begin_value(struct json_writer *json, const char *key)
{
	if (json->needs_comma)
		put(json, ',');
	if (key) {
		put_string(json, key);
		put(json, ':');
	}
}

static void end_value(struct json_writer *json)
{
	json->needs_comma = json->depth > 0;
	if (json->depth == 0)
		put(json, '\n');
}

static void write_literal(struct json_writer *json, const char *key,
                          const char *literal)
{
	begin_value(json, key);
	put_text(json, literal);
	end_value(json);
}

static void open_container(struct json_writer *json, const char *key,
                           char bracket)
{
	begin_value(json, key);
	put(json, bracket);
	json->depth++;
	json->needs_comma = false;
}

static void close_container(struct json_writer *json, char bracket)
{
	put(json, bracket);
	json->depth--;
	end_value(json);
}

void json_begin_object(struct json_writer *json, const char *key)
{
	open_container(json, key, '{');
}

void json_end_object(struct json_writer *json)
{
	close_container(json, '}');
}

void json_begin_array(struct json_writer *json, const char *key)
{
	open_container(json, key, '[');
}

void json_end_array(struct json_writer *json)
{
	close_container(json, ']');
}

void json_string(struct json_writer *json, const char *key, const char *text)
{
	begin_value(json, key);
	if (text)
		put_string(json, text);
	else
		put_text(json, "null");
	end_value(json);
}

void json_integer(struct json_writer *json, const char *key, int64_t value)
{
	char digits[sizeof "-9223372036854775807"];
	char *first = digits + sizeof digits;

	if (!known(value)) {
		write_literal(json, key, "null");
		return;
	}

	uint64_t rest = (uint64_t)(value < 0 ? -value : value);
	*--first = '\0';
	do
		*--first = (char)('0' + rest % 10);
	while (rest /= 10);
	if (value < 0)
		*--first = '-';
	write_literal(json, key, first);
}

void json_id(struct json_writer *json, const char *key, uint32_t id)
{
	json_integer(json, key, id == NONE ? UNKNOWN : (int64_t)id);
}

void json_real(struct json_writer *json, const char *key, double number)
{
	char text[32] = "null";

	if (isfinite(number))
		snprintf(text, sizeof text, "%.15g", number);
	write_literal(json, key, text);
}

void json_strings(struct json_writer *json, const char *key,
                  const char *const *list)
{
	if (!list) {
		write_literal(json, key, "null");
		return;
	}
	json_begin_array(json, key);
	for (; *list; list++)
		json_string(json, NULL, *list);
	json_end_array(json);
}

void json_boolean(struct json_writer *json, const char *key, bool value)
{
	write_literal(json, key, value ? "true" : "false");
}
