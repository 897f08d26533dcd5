#include "base/escape.h"

#include "base/disruptive.h"
#include "base/path.h"
#include "base/symbol.h"
#include "base/utf8.h"

#include <locale.h>
#include <string.h>
#include <wchar.h>

#define GAP "..."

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

/* Our output is UTF-8 whatever the user's locale, so we ask a UTF-8 locale. */
static int character_width(uint32_t code)
{
	static locale_t utf8;

	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);

	locale_t previous = uselocale(utf8);
	int width = wcwidth((wchar_t)code);
	uselocale(previous);
	return width < 0 ? 1 : width;
}

/* Steps over one character, and returns its width. */
static int advance(const char **text)
{
	uint32_t code;
	size_t length = utf8_decode(*text, &code);

	*text += MAX(length, 1);
	return length <= 1 ? 1 : character_width(code);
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

/* Returns the longest suffix that fits in `columns`. */
static const char *tail_of(const char *escaped, int columns)
{
	for (int width = escaped_width(escaped); width > columns && *escaped;)
		width -= advance(&escaped);
	return escaped;
}

static bool is_command(const char *escaped)
{
	return escaped[strcspn(escaped, " /")] == ' ' && !is_symbol(escaped);
}

/* How many of the `kept` columns go before the "...". */
static int head_columns(const char *escaped, int kept)
{
	const char *name = strrchr(escaped, '/');

	/* Keep a symbol's end, a command's start and a path's file name. */
	if (is_symbol(escaped))
		return kept / 3;
	if (is_command(escaped))
		return kept;
	if (!name)
		return kept - kept / 3;
	return MAX(MIN(kept / 3, kept - escaped_width(name)), 0);
}

/* Shortens a command to its start and its last file, if that would be lost. */
static bool add_start_and_file(struct buffer *into, const char *escaped,
                               int kept)
{
	struct buffer file = { 0 };
	size_t length;
	const char *word = last_file_word(escaped, &length);

	if (!word || word + length <= escaped + escaped_head(escaped, kept))
		return false;
	buffer_add(&file, word, length);

	const char *tail = tail_of(file.data, kept - kept / 3);
	buffer_add(into, escaped,
	           escaped_head(escaped, kept - escaped_width(tail)));
	buffer_add_text(into, GAP);
	buffer_add_text(into, tail);
	buffer_release(&file);
	return true;
}

static void add_with_gap(struct buffer *into, const char *escaped, int columns)
{
	int kept = columns - (int)strlen(GAP);

	if (escaped_width(escaped) <= columns || kept < 2) {
		buffer_add(into, escaped, escaped_head(escaped, columns));
		return;
	}
	if (is_command(escaped) && add_start_and_file(into, escaped, kept))
		return;

	int head = head_columns(escaped, kept);
	buffer_add(into, escaped, escaped_head(escaped, head));
	buffer_add_text(into, GAP);
	buffer_add_text(into, tail_of(escaped, kept - head));
}

void add_shortened(struct buffer *into, const char *escaped, int columns)
{
	/* A symbol loses its innermost arguments first. */
	static const struct {
		int depth;
		bool first_only;
	} steps[] = { { 3, false }, { 2, false }, { 1, false },
		      { 2, true },  { 1, true },  { 0, false } };
	struct buffer shorter = { 0 };
	const char *text = escaped;

	for (size_t i = 0; i < COUNT_OF(steps) &&
	                   escaped_width(text) > columns && is_symbol(escaped);
	     i++) {
		buffer_truncate(&shorter, 0);
		add_symbol_to_depth(&shorter, escaped, steps[i].depth,
		                    steps[i].first_only);
		text = buffer_text(&shorter);
	}
	add_with_gap(into, text, columns);
	buffer_release(&shorter);
}

/* Where the word or directory around `at` starts, at most `reach` bytes back.
 */
static const char *word_start(const char *escaped, const char *at, int reach)
{
	for (; at > escaped && reach > 0 && !strchr("/ ", at[-1]); reach--)
		at--;
	while (at > escaped && (*at & 0xc0) == 0x80)
		at--;
	return at;
}

void add_shortened_around(struct buffer *into, const char *escaped, int columns,
                          size_t first, size_t last)
{
	int gap = (int)strlen(GAP), part = (columns - 2 * gap) / 2;

	if (part < 2 * gap) {
		add_shortened(into, escaped, columns);
		return;
	}

	const char *start =
		first + 1 < escaped_head(escaped, part)
			? escaped
			: word_start(escaped, escaped + first, part / 2);
	int spare = columns - gap - escaped_width(start);
	if (spare >= 0) {
		buffer_add(into, escaped, escaped_head(escaped, spare));
		buffer_add_text(into, GAP);
		buffer_add_text(into, start);
		return;
	}
	if (start > escaped) {
		buffer_add_text(into, GAP);
		columns -= gap;
	}

	size_t head = escaped_head(start, part);
	const char *tail = tail_of(start, columns - part - gap);
	buffer_add(into, start, head);
	buffer_add_text(into, GAP);
	if (escaped + last < start + head || escaped + last >= tail) {
		buffer_add_text(into, tail);
		return;
	}
	tail = word_start(escaped, escaped + last, (part - gap) / 2);
	buffer_add(into, tail, escaped_head(tail, part - gap));
	buffer_add_text(into, GAP);
}

void add_fitted(struct buffer *into, const char *text, int columns)
{
	struct buffer escaped = { 0 };

	add_escaped(&escaped, text);
	add_shortened(into, buffer_text(&escaped), columns);
	buffer_release(&escaped);
}
