#include "output/text/markdown.h"

#include "base/escape.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* An underscore between letters or digits is not markup. */
static bool needs_escape(const char *text, const char *at)
{
	if (*at == '_')
		return at == text || !isalnum((unsigned char)at[-1]) ||
		       !isalnum((unsigned char)at[1]);
	return strchr("\\`*[]|~$#!@", *at) != NULL;
}

void write_markdown_text(FILE *out, const char *text)
{
	struct buffer escaped = { 0 };

	add_escaped(&escaped, text);
	text = buffer_text(&escaped);
	for (const char *at = text; *at; at++) {
		if (*at == '<')
			fputs("&lt;", out);
		else if (*at == '&')
			fputs("&amp;", out);
		else
			fprintf(out, "%s%c", needs_escape(text, at) ? "\\" : "",
			        *at);
	}
	buffer_release(&escaped);
}
