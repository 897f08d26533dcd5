#ifndef PT_OUTPUT_TEXT_MARKDOWN_H
#define PT_OUTPUT_TEXT_MARKDOWN_H

#include <stdio.h>

/* Writes `text` so that GitHub's Markdown finds no markup or HTML in it. */
void write_markdown_text(FILE *out, const char *text);

#endif
