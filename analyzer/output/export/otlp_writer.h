#ifndef PT_OUTPUT_EXPORT_OTLP_WRITER_H
#define PT_OUTPUT_EXPORT_OTLP_WRITER_H

/*
 * Writes spans as lines of OTLP JSON. Each line is a whole request for a
 * collector, and stays under the 4 MiB that collectors accept by default.
 */

#include "io/json_writer.h"

/* Start one with its first three members. */
struct otlp_writer {
	struct json_writer json;
	const char *service;
	uint64_t trace_id[2];

	const char *host; /* of the open line */
	size_t line_size; /* an upper bound; 0 if no line is open */
};

struct otlp_span {
	uint64_t id;
	uint64_t parent_id; /* or 0 */
	const char *name;
	const char *host; /* interned, or NULL */
	int64_t start_unix_ns;
	int64_t wall_ns;
	const char *error; /* NULL unless it failed */
};

/* The span's attributes go between these two calls. */
void otlp_begin_span(struct otlp_writer *writer, const struct otlp_span *span);
void otlp_end_span(struct otlp_writer *writer);

/*
 * These write no attribute for NULL, UNKNOWN, false or an empty list. A long
 * string or list is cut, and then ends with "...".
 */
void otlp_string(struct otlp_writer *writer, const char *key, const char *text);
void otlp_strings(struct otlp_writer *writer, const char *key,
                  const char *const *list);
void otlp_integer(struct otlp_writer *writer, const char *key, int64_t value);
void otlp_flag(struct otlp_writer *writer, const char *key, bool value);

/* Ends the open line, if there is one. Call it after the last span. */
void otlp_flush(struct otlp_writer *writer);

#endif
