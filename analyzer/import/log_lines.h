#ifndef PT_IMPORT_LOG_LINES_H
#define PT_IMPORT_LOG_LINES_H

/* Reads a log's lines as the tools printed them, without what CI adds. */

#include "base/buffer.h"
#include "io/input.h"

/* Initialize as `{ .in = input }`, and release `text` afterwards. */
struct log_lines {
	struct input *in;
	uint64_t number;     /* of the latest line, from 1 */
	bool terminated;     /* the latest line ended with a newline */
	bool ends_in_blanks; /* blanks follow the last newline */
	struct buffer text;
};

/*
 * Returns 1 with the next line that is not blank, valid until the next call; 0
 * at the end; or -1 with `err` filled. Lines over 1 MiB are skipped.
 */
int log_lines_next(struct log_lines *lines, struct bytes *line,
                   struct error *err);

#endif
