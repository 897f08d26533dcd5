#ifndef PT_IO_JSON_WRITER_H
#define PT_IO_JSON_WRITER_H

/*
 * Streams JSON that is always valid and safe to put in a page or on a terminal:
 * invalid UTF-8 becomes U+FFFD; `<` and disruptive characters are escaped.
 * `key` names the member inside an object, and is NULL anywhere else. Closing
 * the outermost value ends the line. Write errors show on the stream.
 */

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Start one as `{ .out = stream }`. */
struct json_writer {
	FILE *out;
	unsigned depth;
	bool needs_comma;
};

void json_begin_object(struct json_writer *json, const char *key);
void json_end_object(struct json_writer *json);
void json_begin_array(struct json_writer *json, const char *key);
void json_end_array(struct json_writer *json);

/* These write null for NULL, UNKNOWN, NONE and what is not finite. */
void json_string(struct json_writer *json, const char *key, const char *text);
void json_integer(struct json_writer *json, const char *key, int64_t value);
void json_id(struct json_writer *json, const char *key, uint32_t id);
void json_real(struct json_writer *json, const char *key, double number);
void json_strings(struct json_writer *json, const char *key,
                  const char *const *list);

void json_boolean(struct json_writer *json, const char *key, bool value);

#endif
