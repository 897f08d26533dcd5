/*
 * The files that `sh -c SCRIPT` handles itself, in redirections and builtins.
 * The programs that it runs are traced with their own arguments. This parser is
 * meant for the one-line recipes of a makefile, and expands nothing.
 */

#include "model/classify/syntax/syntax.h"

enum {
	/* In a longer directory we ignore `cd`, to keep the work linear. */
	MAX_DIR_LENGTH = 4000,
};

/* What the next word of a command is. */
enum expecting {
	EXPECT_COMMAND,
	EXPECT_DIR,
	EXPECT_INPUTS,
	EXPECT_NOTHING,
};

struct shell_parser {
	struct arg_parser *args;
	const char *next;    /* the rest of the script */
	struct buffer *word; /* the last word read */
	const char *dir;     /* after a `cd`, or NULL */
	enum expecting expecting;
};

/* Reads a word and removes its quotes. Returns false if it needs expanding. */
static bool read_word(struct shell_parser *shell)
{
	const char *at = shell->next + strspn(shell->next, " \t");
	bool literal = true;
	char quote = 0;

	buffer_truncate(shell->word, 0);
	for (;; at++) {
		size_t plain = strcspn(at, " \t\n;&|()<>'\"\\$`");

		buffer_add(shell->word, at, plain);
		at += plain;
		if (!*at || (!quote && strchr(" \t\n;&|()<>", *at)))
			break;
		if (quote ? *at == quote : *at == '\'' || *at == '"') {
			quote = (char)(quote ? 0 : *at);
			continue;
		}
		if (quote != '\'' && *at == '\\' && at[1])
			at++;
		else if (quote != '\'' && (*at == '$' || *at == '`'))
			literal = false;
		buffer_add_char(shell->word, *at);
	}
	shell->next = at;
	return literal && shell->word->size > 0;
}

static void add_word(struct shell_parser *shell, enum file_use use)
{
	struct command_line *line = shell->args->line;

	add_file(shell->args,
	         arena_string(&line->strings, shell->word->data,
	                      shell->word->size),
	         use);
	VECTOR_LAST(&line->files)->dir = shell->dir;
}

/* Neither `<<EOF` nor `>&2` names a file. */
static void parse_redirection(struct shell_parser *shell, enum file_use use)
{
	size_t length = strspn(shell->next, "<>");
	bool is_file = !(use == FILE_INPUT && length > 1) &&
	               shell->next[length] != '&';

	shell->next += length;
	shell->next += *shell->next == '&' || *shell->next == '|';
	if (read_word(shell) && is_file)
		add_word(shell, use);
}

static void change_dir(struct shell_parser *shell)
{
	const char *from = shell->dir ?: shell->args->process->cwd;
	const char *to = shell->word->data;

	if (shell->dir && strlen(shell->dir) > MAX_DIR_LENGTH)
		return;
	shell->dir = format_text(shell->args, "%s/%s",
	                         *to == '/' || !from ? "" : from, to);
}

static enum expecting expected_after(const char *command)
{
	static const char *const builtins[] = { ".",    ":",      "[",
		                                "echo", "printf", "test",
		                                "true", "for",    NULL };
	static const char *const keywords[] = { "!",  "{",    "do", "else",
		                                "if", "then", NULL };

	if (text_equal(command, "cd"))
		return EXPECT_DIR;
	if (is_listed(command, builtins))
		return EXPECT_INPUTS;
	return is_listed(command, keywords) ? EXPECT_COMMAND : EXPECT_NOTHING;
}

static void parse_word(struct shell_parser *shell)
{
	bool literal = read_word(shell);

	if (shell->expecting == EXPECT_COMMAND)
		shell->expecting = expected_after(buffer_text(shell->word));
	else if (literal && shell->expecting == EXPECT_INPUTS)
		add_word(shell, FILE_IN_TEXT);
	else if (literal && shell->expecting == EXPECT_DIR)
		change_dir(shell);
}

/* The argument of -c, or NULL. */
static const char *find_script(const char *const *word)
{
	if (!*word)
		return NULL;
	for (word++; *word && **word == '-'; word++) {
		if ((*word)[1] != '-' && strchr(*word, 'c'))
			return word[1];
		if (text_ends(*word, "o") && word[1])
			word++; /* -o pipefail */
	}
	return NULL;
}

void parse_shell(struct arg_parser *parser)
{
	struct shell_parser shell = {
		.args = parser,
		.next = find_script(parser->process->args),
		.word = &parser->line->scratch,
	};

	if (!shell.next) {
		parse_unknown(parser);
		return;
	}
	parser->line->lists_all_files = true;
	while (*(shell.next += strspn(shell.next, " \t"))) {
		char first = *shell.next;

		if (first == '<') {
			parse_redirection(&shell, FILE_INPUT);
		} else if (first == '>') {
			parse_redirection(&shell, FILE_OUTPUT);
		} else if (first == '2' && shell.next[1] == '>') {
			shell.next++;
			parse_redirection(&shell, FILE_UNRELATED);
		} else if (strchr("\n;&|()", first)) {
			shell.expecting = EXPECT_COMMAND;
			shell.next++;
		} else {
			parse_word(&shell);
		}
	}
}
