#ifndef PT_CLI_COMPARE_CAPTURED_H
#define PT_CLI_COMPARE_CAPTURED_H

/* Keeps what a command prints out of sight, in case the command fails. */

#include "base/error.h"
#include "base/pool.h"
#include "output/text/screen.h"

struct captured {
	int file;
	int no_input;
	int streams[3]; /* copies of our own */
};

/* Returns 0, or -1 with `err` filled. */
int captured_open(struct captured *captured, struct error *err);

/* Between these, our standard streams are the command's. Drops older output. */
void captured_begin(const struct captured *captured);
void captured_end(const struct captured *captured);

void captured_print_tail(const struct captured *captured,
                         const struct screen *screen);

/* The first line that is not a warning, or NULL. */
const char *captured_first_line(const struct captured *captured,
                                struct pool *strings);

void captured_close(const struct captured *captured);

#endif
