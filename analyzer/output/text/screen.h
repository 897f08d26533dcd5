#ifndef PT_OUTPUT_TEXT_SCREEN_H
#define PT_OUTPUT_TEXT_SCREEN_H

/*
 * Prints text for people to read. Every function escapes what it prints, except
 * screen_put().
 */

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
	bool markdown;  /* each line, paragraph and table is a Markdown block */
};

struct screen screen_open(FILE *out);

/* A copy of `screen` that shortens nothing, unless it is a terminal. */
struct screen screen_unbounded(const struct screen *screen);

/* Controls (newlines too) and invalid UTF-8 are printed as escapes. */
PRINTF_LIKE(3)
void screen_print(const struct screen *screen, enum style style,
                  const char *format, ...);

void screen_newline(const struct screen *screen);

/* Like screen_print(), but cuts to the screen's width and adds a newline. */
PRINTF_LIKE(3)
void screen_line(const struct screen *screen, enum style style,
                 const char *format, ...);

/* Prints text that is escaped already (see escape.h). */
void screen_put(const struct screen *screen, enum style style,
                const char *escaped);

/* Like screen_line(), but wraps at spaces. Returns the number of lines. */
PRINTF_LIKE(3)
int screen_paragraph(const struct screen *screen, enum style style,
                     const char *format, ...);

/* Prints wrapped text after `lead`, and indents its other lines to match. */
void screen_indented(const struct screen *screen, const char *lead,
                     const char *text);

/* Prints a list item: "- " and wrapped text. */
void screen_item(const struct screen *screen, const char *text);

/* The number of lines that screen_paragraph() would print. */
int screen_paragraph_lines(const struct screen *screen, const char *text);

/* Prints "and N more" if a list showed only `top` of its `count` rows. */
void print_left_out(const struct screen *screen, size_t count, size_t top);

#endif
