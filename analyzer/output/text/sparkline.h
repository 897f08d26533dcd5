#ifndef PT_OUTPUT_TEXT_SPARKLINE_H
#define PT_OUTPUT_TEXT_SPARKLINE_H

/* A quantity over time, as one line of characters. */

#include "base/buffer.h"
#include "output/text/screen.h"

enum {
	SPARKLINE_COLUMNS = 32,
};

/* The character for a share from 0 to 1. */
const char *sparkline_mark(const struct screen *screen, double share);

/* Adds one character for each share, which is from 0 to 1. */
void add_sparkline(struct buffer *line, const struct screen *screen,
                   const double shares[SPARKLINE_COLUMNS]);

#endif
