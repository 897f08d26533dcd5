/*
 * OTLP's JSON is protobuf's, except that ids are in hex and enums are numbers.
 * Integers of 64 bits are strings.
 */

#include "output/export/otlp_writer.h"

#include "base/measure.h"

#include <inttypes.h>
#include <string.h>

enum {
	/* The span that passes it has 1 MiB left, which the next two ensure. */
	FULL_LINE_SIZE = 3 << 20,
	MAX_STRING_SIZE = 4096,
	MAX_LIST_SIZE = 256 << 10,

	/* Upper bounds on what we write. */
	ESCAPE_SIZE = sizeof "\\u0000" - 1,
	SYNTAX_SIZE = 128, /* around a value, with its key */
	SPAN_SIZE = 256,

	SPAN_KIND_INTERNAL = 1,
	STATUS_CODE_ERROR = 2,
};

static void write_text(struct otlp_writer *writer, const char *key,
                       const char *text)
{
	char cut[MAX_STRING_SIZE + sizeof "..."];
	size_t size = strnlen(text, MAX_STRING_SIZE);

	if (text[size]) {
		snprintf(cut, sizeof cut, "%.*s...", MAX_STRING_SIZE, text);
		text = cut;
	}
	json_string(&writer->json, key, text);
	writer->line_size +=
		ESCAPE_SIZE * size + sizeof "{'stringValue':'...'},";
}

static void write_int64(struct json_writer *json, const char *key,
                        int64_t value)
{
	char digits[24];

	snprintf(digits, sizeof digits, "%" PRId64, value);
	json_string(json, key, digits);
}

static void write_id(struct json_writer *json, const char *key,
                     const uint64_t *words, size_t count)
{
	char hex[2 * 16 + 1];

	for (size_t i = 0; i < count; i++)
		snprintf(hex + 16 * i, 16 + 1, "%016" PRIx64, words[i]);
	json_string(json, key, hex);
}

static void begin_attribute(struct otlp_writer *writer, const char *key)
{
	json_begin_object(&writer->json, NULL);
	json_string(&writer->json, "key", key);
	json_begin_object(&writer->json, "value");
	writer->line_size += SYNTAX_SIZE;
}

static void end_attribute(struct otlp_writer *writer)
{
	json_end_object(&writer->json);
	json_end_object(&writer->json);
}

void otlp_string(struct otlp_writer *writer, const char *key, const char *text)
{
	if (!text)
		return;
	begin_attribute(writer, key);
	write_text(writer, "stringValue", text);
	end_attribute(writer);
}

void otlp_strings(struct otlp_writer *writer, const char *key,
                  const char *const *list)
{
	struct json_writer *json = &writer->json;
	size_t limit = writer->line_size + MAX_LIST_SIZE;

	if (!*list)
		return;
	begin_attribute(writer, key);
	json_begin_object(json, "arrayValue");
	json_begin_array(json, "values");
	for (bool full = false; *list && !full; list++) {
		full = writer->line_size > limit;
		json_begin_object(json, NULL);
		write_text(writer, "stringValue", full ? "..." : *list);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
	end_attribute(writer);
}

void otlp_integer(struct otlp_writer *writer, const char *key, int64_t value)
{
	if (!known(value))
		return;
	begin_attribute(writer, key);
	write_int64(&writer->json, "intValue", value);
	end_attribute(writer);
}

void otlp_flag(struct otlp_writer *writer, const char *key, bool value)
{
	if (!value)
		return;
	begin_attribute(writer, key);
	json_boolean(&writer->json, "boolValue", true);
	end_attribute(writer);
}

static void begin_line(struct otlp_writer *writer, const char *host)
{
	struct json_writer *json = &writer->json;

	writer->host = host;
	json_begin_object(json, NULL);
	json_begin_array(json, "resourceSpans");
	json_begin_object(json, NULL);

	json_begin_object(json, "resource");
	json_begin_array(json, "attributes");
	otlp_string(writer, "service.name", writer->service);
	otlp_string(writer, "host.name", host);
	json_end_array(json);
	json_end_object(json);

	json_begin_array(json, "scopeSpans");
	json_begin_object(json, NULL);
	json_begin_object(json, "scope");
	json_string(json, "name", "phasetrace");
	json_string(json, "version", PHASETRACE_VERSION);
	json_end_object(json);
	json_begin_array(json, "spans");
}

void otlp_flush(struct otlp_writer *writer)
{
	if (writer->line_size == 0)
		return;
	/* Closes spans, scopeSpans and resourceSpans, each with its object. */
	while (writer->json.depth > 0) {
		json_end_array(&writer->json);
		json_end_object(&writer->json);
	}
	writer->line_size = 0;
}

void otlp_begin_span(struct otlp_writer *writer, const struct otlp_span *span)
{
	struct json_writer *json = &writer->json;

	if (writer->line_size > FULL_LINE_SIZE || span->host != writer->host)
		otlp_flush(writer);
	if (writer->line_size == 0)
		begin_line(writer, span->host);
	writer->line_size += SPAN_SIZE;

	json_begin_object(json, NULL);
	write_id(json, "traceId", writer->trace_id, 2);
	write_id(json, "spanId", &span->id, 1);
	if (span->parent_id)
		write_id(json, "parentSpanId", &span->parent_id, 1);
	write_text(writer, "name", span->name);
	json_integer(json, "kind", SPAN_KIND_INTERNAL);
	write_int64(json, "startTimeUnixNano", span->start_unix_ns);
	write_int64(json, "endTimeUnixNano",
	            measure_add(span->start_unix_ns, span->wall_ns));
	if (span->error) {
		json_begin_object(json, "status");
		json_integer(json, "code", STATUS_CODE_ERROR);
		write_text(writer, "message", span->error);
		json_end_object(json);
	}
	json_begin_array(json, "attributes");
	otlp_string(writer, "error.type", span->error);
}

void otlp_end_span(struct otlp_writer *writer)
{
	json_end_array(&writer->json);
	json_end_object(&writer->json);
}
