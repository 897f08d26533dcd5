/*
 * Each line first loses its terminal escapes and control characters. Then
 * prefixes are stripped, one after another, until none matches. Each *_prefix()
 * function returns the length of its kind of prefix, or 0.
 */

#include "import/log_lines.h"

#include "import/scan.h"

#include <ctype.h>

#define ESCAPE '\x1b'
#define NO_BREAK_SPACE "\xc2\xa0"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
	LONGEST_LINE = 1 << 20,
	LONGEST_PREFIX = 160,
	MOST_PREFIXES = 8,
};

/* Returns the length matched, or 0. In a pattern, 9 stands for any digit. */
static size_t match_pattern(struct bytes at, const char *pattern)
{
	size_t length = strlen(pattern);

	for (size_t i = 0; i < length; i++) {
		if (i == at.size ||
		    (pattern[i] == '9' ? !is_digit(at.data[i])
		                       : at.data[i] != pattern[i]))
			return 0;
	}
	return length;
}

static size_t skip_chars(struct bytes at, size_t from, const char *set)
{
	while (from < at.size && at.data[from] && strchr(set, at.data[from]))
		from++;
	return from;
}

static size_t word_length(struct bytes at)
{
	size_t length = 0;

	while (length < at.size && !is_blank(at.data[length]))
		length++;
	return length;
}

/* What may follow the time of day: a zone, or GitLab's stream. */
static size_t clock_suffix(struct bytes at)
{
	static const char *const patterns[] = {
		" AM",   " PM",   " UTC",  " GMT",  " +9999", " -9999",
		" 99O+", " 99E+", " 99O ", " 99E ", " - ",
	};

	for (size_t i = 0; i < COUNT_OF(patterns); i++) {
		if (match_pattern(at, patterns[i]))
			return strlen(patterns[i]);
	}
	return 0;
}

/* No profile prints a time of day, so everything up to one is a prefix. */
static size_t clock_prefix(struct bytes line)
{
	for (size_t at = 1; at < MIN(line.size, (size_t)LONGEST_PREFIX); at++) {
		if (line.data[at] != ':' ||
		    !match_pattern(bytes_after(line, at - 1), "9:99:99"))
			continue;

		size_t end = skip_chars(line, at, "0123456789:.,+-Z");
		end += clock_suffix(bytes_after(line, end));
		return skip_chars(line, end, "]):|");
	}
	return 0;
}

/* `[info]`, `[ 42%]`, `[12.5]` */
static size_t bracket_prefix(struct bytes line)
{
	const char *close = memchr(line.data, ']', line.size);

	if (line.data[0] != '[' || !close)
		return 0;

	/* TeamCity adds a letter or a space for the severity. */
	size_t end = (size_t)(close - line.data) + 1;
	if (end + 1 < line.size && line.data[end + 1] == ':' &&
	    strchr(" iWEF", line.data[end]))
		end++;
	return skip_chars(line, end, "]:");
}

/* `web-1  | ` of Compose, and `package> ` of Stack and Nix. */
static size_t label_prefix(struct bytes line)
{
	size_t length = word_length(line);
	size_t mark = skip_chars(line, length, " ");

	if (length == line.size || line.data[0] == '<')
		return 0;
	if (strchr("|>", line.data[length - 1]))
		return length;
	if (mark + 1 < line.size && strchr("|>", line.data[mark]) &&
	    is_blank(line.data[mark + 1]))
		return mark + 1;
	return 0;
}

/* Docker's `#7 0.523`, Unix time, or seconds that no other number follows. */
static size_t seconds_prefix(struct bytes line)
{
	size_t length = word_length(line);
	struct bytes rest = bytes_trim(bytes_after(line, length));

	if (rest.size == 0)
		return 0;
	if (match_pattern(line, "#9") && is_digit(rest.data[0]))
		return (size_t)(rest.data - line.data) + word_length(rest);
	if (!is_digit(line.data[0]) ||
	    skip_chars(line, 0, "0123456789.s:") != length)
		return 0;
	if (match_pattern(line, "9999999999"))
		return length;

	bool decimal = memchr(line.data, '.', length);
	return decimal && !is_digit(rest.data[0]) && rest.data[0] != '-'
	               ? length
	               : 0;
}

/* Removes timestamps and tags such as `[info]`, `#7 0.52` and `web-1 |`. */
static struct bytes strip_prefixes(struct bytes line)
{
	static size_t (*const prefixes[])(struct bytes) = {
		bracket_prefix,
		label_prefix,
		seconds_prefix,
		clock_prefix,
	};

	line = bytes_trim(line);
	for (int round = 0; round < MOST_PREFIXES && line.size > 0; round++) {
		size_t length = 0;
		for (size_t i = 0; i < COUNT_OF(prefixes) && !length; i++)
			length = prefixes[i](line);
		if (!length)
			break;
		line = bytes_trim(bytes_after(line, length));
	}
	return line;
}

/* Returns the length of the escape sequence at the start of `at`. */
static size_t escape_length(struct bytes at)
{
	size_t end = 2;

	if (at.size < end)
		return at.size;
	if (strchr("]_P", at.data[1])) {
		while (end < at.size && at.data[end] != '\a' &&
		       at.data[end] != ESCAPE)
			end++;
		return end + (end < at.size && at.data[end] == '\a');
	}
	if (at.data[1] == '[')
		end = skip_chars(at, end, "0123456789;:?<=> ") + 1;
	else if (at.data[1] == '(')
		end++;
	return MIN(end, at.size);
}

static size_t plain_length(struct bytes at)
{
	size_t length = 0;

	while (length < at.size && (isprint((unsigned char)at.data[length]) ||
	                            at.data[length] == '\t'))
		length++;
	return length;
}

static void add_without_controls(struct buffer *text, struct bytes raw)
{
	while (raw.size > 0) {
		size_t length = plain_length(raw);

		if (length > 0) {
			buffer_add(text, raw.data, length);
		} else if (raw.data[0] == ESCAPE) {
			length = escape_length(raw);
		} else if (bytes_start(raw, NO_BREAK_SPACE)) {
			length = strlen(NO_BREAK_SPACE);
			buffer_add_char(text, ' ');
		} else if (bytes_start(raw, BYTE_ORDER_MARK)) {
			length = strlen(BYTE_ORDER_MARK);
		} else {
			length = 1;
			if (!isascii(raw.data[0]))
				buffer_add_char(text, raw.data[0]);
		}
		raw = bytes_after(raw, length);
	}
}

/* Peeks at the next line with its ending, or at LONGEST_LINE bytes of it. */
static int peek_line(struct input *in, struct bytes *next, size_t *length,
                     struct error *err)
{
	*length = 0;
	for (size_t wanted = 2;; wanted = *length + 2) {
		if (input_peek(in, wanted, next, err) < 0)
			return -1;
		while (*length < next->size && next->data[*length] != '\n' &&
		       next->data[*length] != '\r')
			++*length;
		if (*length + 1 < next->size || next->size < wanted ||
		    *length > LONGEST_LINE)
			return 0;
	}
}

/* A line ends with LF, CRLF, or the lone CR that redraws a progress bar. */
static int read_line(struct log_lines *lines, struct error *err)
{
	bool too_long = false;
	struct bytes next;
	size_t length;

	buffer_truncate(&lines->text, 0);
	for (;;) {
		if (peek_line(lines->in, &next, &length, err) < 0)
			return -1;
		if (length <= LONGEST_LINE)
			break;
		too_long = true;
		input_skip(lines->in, length);
	}
	if (next.size == 0)
		return 0;
	if (!too_long)
		add_without_controls(&lines->text,
		                     (struct bytes){ next.data, length });

	lines->number++;
	lines->terminated = length < next.size;
	bool crlf = bytes_start(bytes_after(next, length), "\r\n");
	input_skip(lines->in, length + lines->terminated + crlf);
	return 1;
}

int log_lines_next(struct log_lines *lines, struct bytes *line,
                   struct error *err)
{
	int status;

	while ((status = read_line(lines, err)) > 0) {
		*line = strip_prefixes((struct bytes){
			buffer_text(&lines->text), lines->text.size });
		if (line->size > 0)
			break;
		lines->ends_in_blanks =
			!lines->terminated && lines->text.size > 0;
	}
	return status;
}
