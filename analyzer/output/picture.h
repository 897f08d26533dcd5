#ifndef PT_OUTPUT_PICTURE_H
#define PT_OUTPUT_PICTURE_H

/* A quantity over time, as one line of characters. */

#include "base/buffer.h"
#include "output/screen.h"

enum {
	PICTURE_COLUMNS = 32,
};

/* Adds a character for each column, whose `shares` are from 0 to 1. */
void picture_add(struct buffer *line, const struct screen *screen,
                 const double shares[PICTURE_COLUMNS]);

#endif
