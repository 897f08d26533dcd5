#ifndef PT_IMPORT_LOG_LINES_H
#define PT_IMPORT_LOG_LINES_H

/* The lines of a log as the tools printed them, less what CI systems add. */

#include "base/buffer.h"
#include "io/input.h"

/* Start one as `{ .in = input }`. */
struct log_lines {
	struct input *in;
	uint64_t number;     /* of the latest line, from 1 */
	bool terminated;     /* the latest line has its end */
	bool ends_in_blanks; /* after the last line's end */
	struct buffer text;
};

/*
 * Returns 1 with the next line that is not blank, valid until the next call; 0
 * at the end; or -1 with `err` filled. Lines over 1 MiB are passed over.
 */
int log_lines_next(struct log_lines *lines, struct bytes *line,
                   struct error *err);

void log_lines_release(struct log_lines *lines);

/* Removes timestamps and tags such as `[info]`, `#7 0.52` and `web-1 |`. */
struct bytes log_line_unprefixed(struct bytes line);

#endif
