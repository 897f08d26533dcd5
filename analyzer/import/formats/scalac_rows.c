#include "import/formats/scalac_rows.h"

#include "base/measure.h"
#include "import/scan.h"

#include <strings.h>

struct scalac_column {
	const char *name;
	enum scalac_field field;
	enum scale scale;
};

static const struct scalac_column columns[] = {
	{ "", SCALAC_OTHER, AS_IS },
	{ "phaseName", SCALAC_NAME, AS_IS },

	/* Format 1 */
	{ "type", SCALAC_TYPE, AS_IS },
	{ "comment", SCALAC_COMMENT, AS_IS },
	{ "wallClockTimeMs", SCALAC_WALL, FROM_MILLISECONDS },
	{ "idleTimeMs", SCALAC_IDLE, FROM_MILLISECONDS },
	{ "cpuTimeMs", SCALAC_CPU, FROM_MILLISECONDS },
	{ "userTimeMs", SCALAC_USER, FROM_MILLISECONDS },
	{ "gcTimeMs", SCALAC_GC, FROM_MILLISECONDS },
	{ "allocatedMB", SCALAC_ALLOCATED, FROM_MEGABYTES },
	{ "retainedHeapMB", SCALAC_RETAINED, FROM_MEGABYTES },

	/* Format 2 */
	{ "startNs", SCALAC_START, AS_IS },
	{ "endNs", SCALAC_END, AS_IS },
	{ "purpose", SCALAC_PURPOSE, AS_IS },
	{ "threadId", SCALAC_THREAD_ID, AS_IS },
	{ "threadName", SCALAC_THREAD, AS_IS },
	{ "runNs", SCALAC_WALL, AS_IS },
	{ "idleNs", SCALAC_IDLE, AS_IS },
	{ "cpuTimeNs", SCALAC_CPU, AS_IS },
	{ "userTimeNs", SCALAC_USER, AS_IS },
	{ "allocatedByte", SCALAC_ALLOCATED, AS_IS },
	{ "heapSize", SCALAC_HEAP, AS_IS },

	/* Collections */
	{ "startMs", SCALAC_START_IN_JVM, FROM_MILLISECONDS },
	{ "endMs", SCALAC_END_IN_JVM, FROM_MILLISECONDS },
	{ "name", SCALAC_NAME, AS_IS },
	{ "action", SCALAC_ACTION, AS_IS },
	{ "cause", SCALAC_CAUSE, AS_IS },
};

struct scalac_row scalac_blank_row(void)
{
	struct scalac_row row;

	for (size_t i = 0; i < SCALAC_FIELDS; i++) {
		row.values[i] = UNKNOWN;
		row.texts[i] = (struct bytes){ "", 0 };
	}
	return row;
}

/* Dotty puts commas and spaces in names such as `MegaPhase{a, b}`. */
struct bytes scalac_take_cell(struct bytes *line, char separator)
{
	bool quoted = false, braced = false;

	if (separator == ' ')
		scan_blanks(line);

	struct bytes cell = { line->data, 0 };
	for (; cell.size < line->size; cell.size++) {
		char character = cell.data[cell.size];

		if (character == separator && !quoted && !braced)
			break;
		quoted = quoted != (character == '"');
		braced = character == '{' || (braced && character != '}');
	}
	*line = bytes_after(*line, MIN(cell.size + 1, line->size));
	cell = bytes_trim(cell);
	if (cell.size > 1 && bytes_start(cell, "\"") && bytes_end(cell, "\""))
		cell = (struct bytes){ cell.data + 1, cell.size - 2 };
	return bytes_trim(cell);
}

struct bytes scalac_take_kind(struct bytes *line, char *separator)
{
	*separator = '\0';
	for (size_t i = 0; i < line->size && (!*separator || *separator == ' ');
	     i++) {
		if (strchr(" \t,;", line->data[i]))
			*separator = line->data[i];
		else if (*separator)
			break;
	}

	/* Dotty writes `EventType(main)` for `main`. */
	struct bytes kind = scalac_take_cell(line, *separator);
	if (bytes_end(kind, ")") && scan_text(&kind, "EventType("))
		kind.size--;
	return kind;
}

static const struct scalac_column *find_column(struct bytes name)
{
	for (size_t i = 0; i < COUNT_OF(columns); i++) {
		if (strlen(columns[i].name) == name.size &&
		    strncasecmp(columns[i].name, name.data, name.size) == 0)
			return &columns[i];
	}
	return &columns[0];
}

struct scalac_header scalac_read_header(struct bytes line, char separator)
{
	struct scalac_header header = { .separator = separator };

	for (size_t i = 0; i < SCALAC_MOST_COLUMNS && line.size > 0; i++) {
		struct bytes name = scalac_take_cell(&line, separator);

		header.columns[i] = find_column(name);
		if (name.size > 0)
			header.count = i + 1;
	}
	return header;
}

bool scalac_header_has(const struct scalac_header *header,
                       enum scalac_field field)
{
	for (size_t i = 0; i < header->count; i++) {
		if (header->columns[i]->field == field)
			return true;
	}
	return false;
}

static bool is_text(const struct scalac_header *header, size_t at)
{
	return header->columns[at]->field >= SCALAC_NAME;
}

/* Returns the end of the group of adjacent text or number columns from `at`. */
static size_t end_of_group(const struct scalac_header *header, size_t at)
{
	size_t end = at;

	while (end < header->count &&
	       is_text(header, end) == is_text(header, at))
		end++;
	return end;
}

/* Whether `count` numbers come next. With `last`, the line must then end. */
static bool numbers_follow(struct bytes line, size_t count, bool last)
{
	int64_t ignored;

	for (; count > 0; count--) {
		if (!scan_number(&line, AS_IS, &ignored) ||
		    (line.size > 0 && !scan_blanks(&line)))
			return false;
	}
	return !last || line.size == 0;
}

/* Text may contain spaces, so it extends up to the next columns' numbers. */
static struct bytes take_words(const struct scalac_header *header, size_t at,
                               struct bytes *line)
{
	size_t first = end_of_group(header, at),
	       end = end_of_group(header, first);
	struct bytes text = *line;

	do
		scalac_take_cell(line, ' ');
	while (line->size > 0 &&
	       !numbers_follow(*line, end - first, end == header->count));
	text.size -= line->size;
	return bytes_trim(text);
}

static bool read_value(const struct scalac_column *column, struct bytes cell,
                       struct scalac_row *row)
{
	int64_t *value = &row->values[column->field];

	/* System.nanoTime() may count from any moment. */
	bool (*scan)(struct bytes *, enum scale, int64_t *) =
		column->field <= SCALAC_END          ? scan_number
		: column->field <= SCALAC_END_IN_JVM ? scan_unsigned
						     : scan_signed;
	return scan(&cell, column->scale, value) && cell.size == 0;
}

bool scalac_read_row(const struct scalac_header *header, struct bytes *line,
                     struct scalac_row *row)
{
	*row = scalac_blank_row();
	for (size_t at = 0; at < header->count; at++) {
		const struct scalac_column *column = header->columns[at];
		struct bytes *cell = &row->texts[column->field];

		if (line->size == 0 && column->field != SCALAC_OTHER)
			return false;
		if (header->separator == ' ' && is_text(header, at)) {
			*cell = take_words(header, at, line);
			at = end_of_group(header, at) - 1;
			continue;
		}

		struct bytes rest = *line;
		*cell = scalac_take_cell(line, header->separator);
		if (column->field != SCALAC_OTHER && !is_text(header, at) &&
		    !read_value(column, *cell, row)) {
			*line = rest;
			return false;
		}
	}
	return true;
}
