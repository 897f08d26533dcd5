#ifndef PT_IMPORT_FORMATS_SCALAC_ROWS_H
#define PT_IMPORT_FORMATS_SCALAC_ROWS_H

/* The tables of scalac's profiles, whose columns vary with the compiler. */

#include "io/input.h"

enum scalac_field {
	SCALAC_OTHER,

	SCALAC_START,
	SCALAC_END,
	SCALAC_START_IN_JVM,
	SCALAC_END_IN_JVM,
	SCALAC_THREAD_ID,
	SCALAC_WALL,
	SCALAC_IDLE,
	SCALAC_CPU,
	SCALAC_USER,
	SCALAC_GC,
	SCALAC_ALLOCATED,
	SCALAC_HEAP,
	SCALAC_RETAINED,

	/* From here on they are text. */
	SCALAC_NAME,
	SCALAC_PURPOSE,
	SCALAC_TYPE,
	SCALAC_COMMENT,
	SCALAC_THREAD,
	SCALAC_ACTION,
	SCALAC_CAUSE,
	SCALAC_FIELDS,
};

enum {
	SCALAC_MOST_COLUMNS = 64
};

/* The columns of a table, except the first, which holds a row's kind. */
struct scalac_header {
	char separator; /* a space if the log replaced the tabs */
	size_t count;
	const struct scalac_column *columns[SCALAC_MOST_COLUMNS];
};

/*
 * Values are nanoseconds or bytes, or UNKNOWN. In a space-separated row,
 * adjacent text columns cannot be told apart, so the first gets all their text.
 */
struct scalac_row {
	int64_t values[SCALAC_FIELDS];
	struct bytes texts[SCALAC_FIELDS];
};

struct scalac_row scalac_blank_row(void);

/* Consumes the first cell, and sets `separator` to what follows it, or NUL. */
struct bytes scalac_take_kind(struct bytes *line, char *separator);

/* Takes the next cell, without its quotes and the blanks around it. */
struct bytes scalac_take_cell(struct bytes *line, char separator);

struct scalac_header scalac_read_header(struct bytes line, char separator);

bool scalac_header_has(const struct scalac_header *header,
                       enum scalac_field field);

/* Leaves `line` after the header's last column or, on failure, at the error. */
bool scalac_read_row(const struct scalac_header *header, struct bytes *line,
                     struct scalac_row *row);

#endif
