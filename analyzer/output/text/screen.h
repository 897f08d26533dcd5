#ifndef PT_OUTPUT_TEXT_SCREEN_H
#define PT_OUTPUT_TEXT_SCREEN_H

/* Text for people. Whatever is printed through a screen stays escaped. */

#include "base/macros.h"

#include <stdbool.h>
#include <stdio.h>

enum style {
	STYLE_PLAIN,
	STYLE_STRONG,
	STYLE_FAINT,
	STYLE_GOOD,
	STYLE_WARNING,
	STYLE_BAD,
	STYLE_ACCENT,
};

struct screen {
	FILE *out;
	int columns;    /* 80 unless it is a terminal */
	bool terminal;  /* bars are drawn only there */
	bool colour;    /* a terminal, and NO_COLOR is not set */
	bool unicode;   /* a terminal, in a UTF-8 locale */
	bool unbounded; /* nothing is shortened */
};

struct screen screen_open(FILE *out);

/* The same, but off a terminal nothing is shortened: for whole lists. */
struct screen screen_unbounded(const struct screen *screen);

/* Controls (newlines too) and invalid UTF-8 are printed as escapes. */
PRINTF_LIKE(3)
void screen_print(const struct screen *screen, enum style style,
                  const char *format, ...);

void screen_newline(const struct screen *screen);

/* Like screen_print(), but cut to the screen's width and ended. */
PRINTF_LIKE(3)
void screen_line(const struct screen *screen, enum style style,
                 const char *format, ...);

/* Prints text that is escaped already (see escaped.h). */
void screen_put(const struct screen *screen, enum style style,
                const char *escaped);

/* Like screen_print(), but wrapped at spaces and ended. Returns its lines. */
PRINTF_LIKE(3)
int screen_paragraph(const struct screen *screen, enum style style,
                     const char *format, ...);

/* An item of a list: a paragraph that hangs from a dash. */
void screen_item(const struct screen *screen, const char *text);

/* The lines that `text` would take as a paragraph. */
int screen_paragraph_lines(const struct screen *screen, const char *text);

/* Says how many of `count` rows a list of `top` left out, if any. */
void print_left_out(const struct screen *screen, size_t count, size_t top);

#endif
