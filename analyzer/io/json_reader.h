#ifndef PT_IO_JSON_READER_H
#define PT_IO_JSON_READER_H

/*
 * Streams the tokens of a JSON text in constant memory. We do not use yajl,
 * Debian's only streaming parser: with it, a report on a large trace takes a
 * third longer.
 */

#include "io/input.h"

enum {
	JSON_MAX_DEPTH = 128,
	JSON_MAX_TOKEN_SIZE = 64 << 20,
};

enum json_kind {
	JSON_OBJECT,
	JSON_ARRAY,
	JSON_END, /* of either */
	JSON_KEY,
	JSON_STRING,
	JSON_NUMBER,
	JSON_CONSTANT, /* true, false or null */
};

struct json_token {
	enum json_kind kind;
	unsigned depth;    /* how many objects and arrays lie around it */
	struct bytes text; /* unescaped; valid during the call only */
};

/* Returns NULL, or why the token is wrong, which ends the reading. */
typedef const char *json_visitor(void *context, const struct json_token *token);

enum json_outcome {
	JSON_FAILED = -1, /* `err` names the file, the place and the cause */
	JSON_COMPLETE,
	JSON_CUT_SHORT, /* valid up to where it ends */
};

enum json_outcome json_read(struct input *in, json_visitor *visit,
                            void *context, struct error *err);

#endif
