#include "load/tree/dependency_file.h"

#include <string.h>

/* Reads a word in make's syntax, and returns what follows it. */
static const char *read_word(struct buffer *word, const char *at)
{
	buffer_truncate(word, 0);
	for (; *at && !strchr(" \t\r\n", *at); at++) {
		if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
			return at + 2;
		if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) ||
		    (at[0] == '$' && at[1] == '$'))
			at++;
		buffer_add_char(word, *at);
	}
	return *at ? at + 1 : at;
}

bool dependency_file_next(const char **text, struct buffer *path)
{
	while (**text) {
		*text = read_word(path, *text);
		if (path->size > 0 && path->data[path->size - 1] != ':')
			return true;
	}
	return false;
}
