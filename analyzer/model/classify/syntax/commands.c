/* Shells, file utilities, and tools whose syntax we can only guess. */

#include "model/classify/syntax/syntax.h"

#include <ctype.h>

static bool read_output_option(struct reading *reading)
{
	return (at_word(reading, "-o") &&
	        name_option(reading, "-o", FILE_OUTPUT)) ||
	       name_option(reading, "--output", FILE_OUTPUT) ||
	       name_option(reading, "--out", FILE_OUTPUT);
}

/* `with_extension` is the use of an operand that looks like a file's name. */
static void guess(struct reading *reading, enum file_use with_extension)
{
	while (next_word(reading)) {
		const char *word = reading->word;

		if (read_output_option(reading))
			continue;
		if (strchr(word, '='))
			name_file(reading, strchr(word, '=') + 1,
			          FILE_MENTIONED);
		else if (!at_option(reading))
			name_file(reading, word,
			          isalpha((unsigned char)*extension_of(word))
			                  ? with_extension
			                  : FILE_MENTIONED);
	}
}

void read_stranger(struct reading *reading)
{
	guess(reading, FILE_MENTIONED);
}

/* Its first file is taken for the source. */
void read_translator(struct reading *reading)
{
	bool first = true;

	reading->line->stage = STAGE_OBJECT;
	guess(reading, FILE_SOURCE);
	FOR_EACH (file, &reading->line->files) {
		if (file->use != FILE_SOURCE)
			continue;
		if (!first)
			file->use = FILE_MENTIONED;
		first = false;
	}
}

/* Names the file after a `<` or `>`, unless the shell must expand it. */
static void read_redirection(struct reading *reading, const char *sign)
{
	const char *path = sign + 1 + strspn(sign + 1, " \t");
	size_t length = strcspn(path, " \t\n;&|()<>");

	if (length > 0 && strcspn(path, " \t\n;&|()<>$`*?\"'\\") == length &&
	    !text_starts(path, "/dev/"))
		name_file(reading,
		          arena_string(&reading->line->derived, path, length),
		          *sign == '>' ? FILE_OUTPUT : FILE_INPUT);
}

/* The commands of `sh -c` become processes, but their redirections do not. */
void read_shell(struct reading *reading)
{
	char quote = '\0';

	while (next_word(reading) && at_option(reading))
		continue;
	for (const char *at = reading->word ?: ""; *at; at++) {
		if (*at == '\\' && quote != '\'' && at[1])
			at++;
		else if (*at == quote)
			quote = '\0';
		else if (quote)
			continue;
		else if (*at == '\'' || *at == '"')
			quote = *at;
		else if (*at == '<' || *at == '>')
			read_redirection(reading, at);
	}
}

void read_copy(struct reading *reading)
{
	struct command_line *line = reading->line;

	while (next_word(reading)) {
		if (!at_option(reading))
			name_file(reading, reading->word, FILE_INPUT);
	}
	if (line->files.count > 1)
		VECTOR_LAST(&line->files)->use = FILE_OUTPUT;
}
