#include "output/text/escape.h"

#include "base/utf8.h"
#include "io/disruptive.h"

#include <stdbool.h>
#include <string.h>

struct code_range {
	uint32_t first;
	uint32_t last;
};

/* wcwidth() would need a locale, which costs more than the whole report. */
static const struct code_range combining[] = {
	{ 0x300, 0x36f },   { 0x200b, 0x200d }, { 0x20d0, 0x20ff },
	{ 0x3099, 0x309a }, { 0xfe00, 0xfe0f }, { 0 },
};

static const struct code_range wide[] = {
	{ 0x1100, 0x115f },   { 0x231a, 0x231b },   { 0x23e9, 0x23f3 },
	{ 0x2614, 0x2615 },   { 0x26a1, 0x26a1 },   { 0x2705, 0x2705 },
	{ 0x2728, 0x2728 },   { 0x274c, 0x274c },   { 0x2b50, 0x2b50 },
	{ 0x2e80, 0xa4cf },   { 0xac00, 0xd7a3 },   { 0xf900, 0xfaff },
	{ 0xfe30, 0xfe6f },   { 0xff00, 0xff60 },   { 0xffe0, 0xffe6 },
	{ 0x1f300, 0x1faff }, { 0x20000, 0x3fffd }, { 0 },
};

static bool is_among(uint32_t code, const struct code_range *ranges)
{
	for (; ranges->first && code >= ranges->first; ranges++) {
		if (code <= ranges->last)
			return true;
	}
	return false;
}

/* Appends one character that is not printable ASCII, and returns its length. */
static size_t add_special(struct buffer *into, const char *text)
{
	uint32_t code;
	size_t length = utf8_decode(text, &code);

	if (*text == '\n')
		buffer_add_text(into, "\\n");
	else if (*text == '\t')
		buffer_add_text(into, "\\t");
	else if (length <= 1)
		buffer_format(into, "\\x%02x", (unsigned char)*text);
	else if (is_disruptive(code))
		buffer_format(into, "\\u%04x", (unsigned)code);
	else
		buffer_add(into, text, length);
	return MAX(length, 1);
}

void add_escaped(struct buffer *into, const char *text)
{
	while (*text) {
		const char *start = text;

		while (*text >= ' ' && *text <= '~')
			text++;
		buffer_add(into, start, (size_t)(text - start));
		if (*text)
			text += add_special(into, text);
	}
}

/* Steps over one character, and returns its width. */
static int advance(const char **text)
{
	uint32_t code;
	size_t length = utf8_decode(*text, &code);

	*text += MAX(length, 1);
	if (length <= 1)
		return 1;
	if (is_among(code, combining))
		return 0;
	return is_among(code, wide) ? 2 : 1;
}

int escaped_width(const char *escaped)
{
	int width = 0;

	while (*escaped)
		width += advance(&escaped);
	return width;
}

size_t escaped_head(const char *escaped, int columns)
{
	const char *end = escaped;

	for (const char *next = escaped; *next; end = next) {
		columns -= advance(&next);
		if (columns < 0)
			break;
	}
	return (size_t)(end - escaped);
}

/* The longest end that fits `columns`. */
static const char *tail_of(const char *escaped, int columns)
{
	for (int width = escaped_width(escaped); width > columns && *escaped;)
		width -= advance(&escaped);
	return escaped;
}

/* Of `kept` columns, those that go to the start. */
static int head_columns(const char *escaped, int kept)
{
	const char *name = strrchr(escaped, '/');

	/* A command is known by its start, and a path by its end. */
	if (escaped[strcspn(escaped, " /")] == ' ')
		return kept;
	if (!name)
		return kept - kept / 3;
	return MAX(MIN(kept / 3, kept - escaped_width(name)), 0);
}

void add_shortened(struct buffer *into, const char *escaped, int columns)
{
	static const char gap[] = "...";
	int kept = columns - (int)strlen(gap);

	if (escaped_width(escaped) <= columns || kept < 2) {
		buffer_add(into, escaped, escaped_head(escaped, columns));
		return;
	}

	int head = head_columns(escaped, kept);
	buffer_add(into, escaped, escaped_head(escaped, head));
	buffer_add_text(into, gap);
	buffer_add_text(into, tail_of(escaped, kept - head));
}
