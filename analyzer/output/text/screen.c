#include "output/text/screen.h"

#include "base/escape.h"
#include "base/numbers.h"
#include "base/text.h"
#include "output/text/markdown.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
	DEFAULT_COLUMNS = 80,
	MIN_COLUMNS = 40,
};

static const char *const escapes[] = {
	[STYLE_STRONG] = "\033[1m", [STYLE_FAINT] = "\033[2m",
	[STYLE_GOOD] = "\033[32m",  [STYLE_WARNING] = "\033[33m",
	[STYLE_BAD] = "\033[1;31m", [STYLE_ACCENT] = "\033[36m",
};

/* NULL for a variable that is unset or empty. */
static const char *setting(const char *name)
{
	const char *value = getenv(name);
	return value && *value ? value : NULL;
}

static bool locale_is_utf8(void)
{
	const char *locale =
		setting("LC_ALL") ?: setting("LC_CTYPE") ?: setting("LANG");

	return locale &&
	       (strcasestr(locale, "UTF-8") || strcasestr(locale, "UTF8"));
}

struct screen screen_open(FILE *out)
{
	struct screen screen = { .out = out, .columns = DEFAULT_COLUMNS };
	struct winsize size;

	if (!isatty(fileno(out)))
		return screen;

	screen.terminal = true;
	screen.colour =
		!setting("NO_COLOR") && !text_equal(setting("TERM"), "dumb");
	screen.unicode = locale_is_utf8();
	if (ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
		screen.columns = MAX(size.ws_col, MIN_COLUMNS);
	return screen;
}

struct screen screen_unbounded(const struct screen *screen)
{
	struct screen unbounded = *screen;

	unbounded.unbounded = !screen->terminal;
	if (unbounded.unbounded)
		unbounded.columns = INT_MAX / 2;
	return unbounded;
}

static void put_markdown(FILE *out, enum style style, const char *escaped,
                         size_t size)
{
	const char *emphasis =
		style == STYLE_STRONG || style == STYLE_BAD ? "**" : "";
	struct buffer text = { 0 };

	buffer_add(&text, escaped, size);
	fputs(emphasis, out);
	write_markdown_text(out, buffer_text(&text));
	fputs(emphasis, out);
	buffer_release(&text);
}

static void put_bytes(const struct screen *screen, enum style style,
                      const char *escaped, size_t size)
{
	bool styled = screen->colour && style != STYLE_PLAIN && size > 0;

	if (screen->markdown && size > 0) {
		put_markdown(screen->out, style, escaped, size);
		return;
	}
	if (styled)
		fputs(escapes[style], screen->out);
	fwrite(escaped, 1, size, screen->out);
	if (styled)
		fputs("\033[0m", screen->out);
}

void screen_put(const struct screen *screen, enum style style,
                const char *escaped)
{
	put_bytes(screen, style, escaped, strlen(escaped));
}

void screen_newline(const struct screen *screen)
{
	fputs(screen->markdown ? "\n\n" : "\n", screen->out);
}

__attribute__((format(printf, 1, 0))) static struct buffer
format_escaped(const char *format, va_list args)
{
	struct buffer raw = { 0 }, escaped = { 0 };

	buffer_vformat(&raw, format, args);
	add_escaped(&escaped, buffer_text(&raw));
	buffer_release(&raw);
	return escaped;
}

void screen_print(const struct screen *screen, enum style style,
                  const char *format, ...)
{
	va_list args;

	va_start(args, format);
	struct buffer text = format_escaped(format, args);
	va_end(args);

	screen_put(screen, style, buffer_text(&text));
	buffer_release(&text);
}

void screen_line(const struct screen *screen, enum style style,
                 const char *format, ...)
{
	va_list args;

	va_start(args, format);
	struct buffer text = format_escaped(format, args);
	va_end(args);

	if (escaped_width(buffer_text(&text)) > screen->columns) {
		buffer_truncate(&text,
		                escaped_head(text.data, screen->columns - 3));
		buffer_add_text(&text, "...");
	}
	screen_put(screen, style, buffer_text(&text));
	screen_newline(screen);
	buffer_release(&text);
}

/* How many bytes fit on the first line. A word wider than a line is split. */
static size_t line_length(const char *escaped, int columns)
{
	size_t fitting = escaped_head(escaped, columns);

	if (escaped[fitting] == '\0')
		return fitting;
	for (size_t length = fitting; length > 0; length--) {
		if (escaped[length] == ' ')
			return length;
	}
	return fitting;
}

static const char *next_line(const char *escaped, int columns)
{
	escaped += line_length(escaped, columns);
	return escaped + strspn(escaped, " ");
}

/* Prints `lead` before the first line, and indents the other lines to match. */
static int put_wrapped(const struct screen *screen, enum style style,
                       const char *lead, const char *escaped)
{
	int indent = (int)strlen(lead), columns = screen->columns - indent;
	int lines = 0;

	for (; *escaped; escaped = next_line(escaped, columns), lines++) {
		fprintf(screen->out, "%*s", indent, lines ? "" : lead);
		put_bytes(screen, style, escaped,
		          line_length(escaped, columns));
		screen_newline(screen);
	}
	return lines;
}

int screen_paragraph(const struct screen *screen, enum style style,
                     const char *format, ...)
{
	va_list args;

	va_start(args, format);
	struct buffer text = format_escaped(format, args);
	va_end(args);

	int lines = put_wrapped(screen, style, "", buffer_text(&text));
	buffer_release(&text);
	return lines;
}

void screen_indented(const struct screen *screen, const char *lead,
                     const char *text)
{
	struct buffer escaped = { 0 };

	add_escaped(&escaped, text);
	put_wrapped(screen, STYLE_PLAIN, lead, buffer_text(&escaped));
	buffer_release(&escaped);
}

void screen_item(const struct screen *screen, const char *text)
{
	screen_indented(screen, "- ", text);
}

int screen_paragraph_lines(const struct screen *screen, const char *text)
{
	struct buffer escaped = { 0 };
	int lines = 0;

	add_escaped(&escaped, text);
	for (const char *rest = buffer_text(&escaped); *rest; lines++)
		rest = next_line(rest, screen->columns);
	buffer_release(&escaped);
	return lines;
}

void print_left_out(const struct screen *screen, size_t count, size_t top)
{
	if (count > top)
		screen_line(screen, STYLE_FAINT,
		            "and %s more; --top shows them",
		            human_count((int64_t)(count - top)).text);
}
