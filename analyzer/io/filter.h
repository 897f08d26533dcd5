#ifndef PT_IO_FILTER_H
#define PT_IO_FILTER_H

/* Decoders that an input applies as it is read: gzip, zstd and UTF-16. */

#include "io/input.h"

/* A filter advances `from` and `to` past the bytes that it read and wrote. */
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

/* The bytes that recognizes() needs, and that convert() needs to progress. */
enum {
	FILTER_HEAD_SIZE = 8
};

extern const struct filter gzip_filter, zstd_filter, utf16_filter;

#endif
