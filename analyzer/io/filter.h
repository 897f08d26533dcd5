#ifndef PT_IO_FILTER_H
#define PT_IO_FILTER_H

/* The encodings that an input undoes as it is read. */

#include "io/input.h"

/* A filter advances both halves past what it used. */
struct transfer {
	struct bytes from;
	char *to;
	size_t room;
	const char *fault; /* why it failed */
};

enum filter_state {
	FILTER_FAILED,
	FILTER_MIDWAY,
	FILTER_AT_BOUNDARY, /* the stream may end here */
};

struct filter {
	const char *name;
	bool (*recognizes)(struct bytes head);
	void *(*open)(struct bytes head); /* NULL on failure */
	enum filter_state (*convert)(void *state, struct transfer *transfer);
	void (*close)(void *state);
};

/* How much recognizes() needs, and convert() in order to make progress. */
enum {
	FILTER_HEAD_SIZE = 8
};

extern const struct filter gzip_filter, zstd_filter, utf16_filter;

#endif
