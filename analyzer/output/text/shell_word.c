#include "output/text/shell_word.h"

#include "base/escape.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static bool needs_quotes(const char *word)
{
	if (!*word || *word == '=')
		return true;
	for (; *word; word++) {
		if (!isalnum((unsigned char)*word) &&
		    !strchr("%+,-./:=@_", *word))
			return true;
	}
	return false;
}

static void add_quoted(struct buffer *into, const char *word)
{
	buffer_add_char(into, '\'');
	for (; *word; word++) {
		if (*word == '\'')
			buffer_add_text(into, "'\\''");
		else
			buffer_add_char(into, *word);
	}
	buffer_add_char(into, '\'');
}

static void add_dollar_quoted(struct buffer *into, const char *word)
{
	buffer_add_text(into, "$'");
	for (; *word; word++) {
		if (*word == '\n')
			buffer_add_text(into, "\\n");
		else if (*word < ' ' || *word > '~' || strchr("'\\", *word))
			buffer_format(into, "\\x%02x", (unsigned char)*word);
		else
			buffer_add_char(into, *word);
	}
	buffer_add_char(into, '\'');
}

void shell_word_add(struct buffer *into, const char *word)
{
	size_t start = into->size;

	add_escaped(into, word);
	if (!needs_quotes(word))
		return;

	bool unchanged = into->size - start == strlen(word);
	buffer_truncate(into, start);
	if (unchanged)
		add_quoted(into, word);
	else
		add_dollar_quoted(into, word);
}

void shell_words_add(struct buffer *into, const char *const *words)
{
	for (const char *const *word = words; *word; word++) {
		if (word != words)
			buffer_add_char(into, ' ');
		shell_word_add(into, *word);
	}
}
