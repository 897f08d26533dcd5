#include "model/classify/syntax/syntax.h"

#include <stdarg.h>
#include <stdio.h>

/* Faster than strncmp() here, since most words differ at once. */
static size_t common_length(const char *a, const char *b)
{
	size_t length = 0;

	while (a[length] && a[length] == b[length])
		length++;
	return length;
}

const char *option_value(struct arg_parser *parser, const char *option)
{
	size_t length = common_length(option, parser->word);
	const char *rest = parser->word + length;

	if (option[length])
		return NULL;
	if (!*rest)
		return next_word(parser) ? parser->word : "";
	if (*rest == '=')
		return rest + 1;
	return length == 2 ? rest : NULL;
}

bool add_file_option(struct arg_parser *parser, const char *option,
                     enum file_use use)
{
	const char *path = option_value(parser, option);

	add_file(parser, path, use);
	return path != NULL;
}

bool is_listed(const char *word, const char *const *list)
{
	for (; *list; list++) {
		/* Every option starts with a dash, so test two bytes. */
		if (**list != *word ||
		    ((*list)[1] != word[1] && (*list)[1] != '*'))
			continue;

		size_t length = common_length(*list, word);
		char next = (*list)[length];

		if (next == '*' || next == word[length])
			return true;
	}
	return false;
}

bool is_among(const char *word, const char *words)
{
	size_t length = strlen(word);

	for (const char *at = words; length && (at = strstr(at, word)); at++) {
		if ((at == words || at[-1] == ' ') &&
		    (!at[length] || at[length] == ' '))
			return true;
	}
	return false;
}

const char *extension_of(const char *path)
{
	const char *dot = strrchr(path, '.');
	return dot && !strchr(dot, '/') ? dot + 1 : "";
}

int stem_length(const char *path)
{
	size_t extension = strlen(extension_of(path));
	return (int)(strlen(path) - (extension ? extension + 1 : 0));
}

void add_file(struct arg_parser *parser, const char *path, enum file_use use)
{
	if (path && *path)
		VECTOR_PUSH(&parser->line->files,
		            (struct named_file){ .path = path, .use = use });
}

void add_default_program(struct arg_parser *parser)
{
	if (parser->line->query || parser->process->truncated)
		return;
	/* The -o may be in a response file that was not recorded. */
	for (const char *const *arg = parser->process->args; *arg; arg++) {
		if (**arg == '@' || text_starts(*arg, "-Wl,@") ||
		    text_starts(*arg, "-Wl,-o,") ||
		    text_starts(*arg, "-Wl,--output"))
			return;
	}
	add_file(parser, "a.out", FILE_OUTPUT);
}

const char *format_text(struct arg_parser *parser, const char *format, ...)
{
	char text[4096]; /* the longest path that can be opened */
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	return arena_string(&parser->line->strings, text, strlen(text));
}
