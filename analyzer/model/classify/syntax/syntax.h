#ifndef PT_MODEL_CLASSIFY_SYNTAX_SYNTAX_H
#define PT_MODEL_CLASSIFY_SYNTAX_SYNTAX_H

/*
 * The parsers that the table in tools.c refers to, and their helpers. A parser
 * steps through the arguments with next_word(), and fills `parser->line`.
 */

#include "base/macros.h"
#include "base/text.h"
#include "model/classify/command_line.h"

struct arg_parser {
	struct command_line *line;
	const struct process *process;
	const char *word; /* the current one */
	const char *const *rest;
};

/* c_family.c */
parse_function parse_cc, parse_cc1;
/* assemblers.c */
parse_function parse_as, parse_nasm, parse_yasm;
/* linkers.c */
parse_function parse_ld, parse_ar, parse_ranlib;
/* rust.c */
parse_function parse_rustc, parse_build_script;
/* languages.c */
parse_function parse_ghc, parse_zig, parse_javac, parse_go, parse_go_tool;
/* shell.c */
parse_function parse_shell;
/* commands.c: utilities that treat all their operands alike */
parse_function parse_input_files, parse_output_files, parse_unrelated_files;
parse_function parse_chmod, parse_strip, parse_copy, parse_cmake;
/* Guesses. A translator's first operand with an extension is its source. */
parse_function parse_unknown, parse_translator;

/* Returns false after the last. */
static inline bool next_word(struct arg_parser *parser)
{
	if (!*parser->rest)
		return false;
	parser->word = *parser->rest++;
	return true;
}

static inline bool at_option(const struct arg_parser *parser)
{
	return parser->word[0] == '-' && parser->word[1] != '\0';
}

static inline bool at_word(const struct arg_parser *parser, const char *word)
{
	return strcmp(parser->word, word) == 0;
}

/*
 * If the current word is `option`, consumes and returns its value, as in `-o
 * x`, `--out=x` or `-ox`. Otherwise returns NULL.
 */
const char *option_value(struct arg_parser *parser, const char *option);

/* If the current word is `option`, adds its value and returns true. */
bool add_file_option(struct arg_parser *parser, const char *option,
                     enum file_use use);

/*
 * `list` ends with NULL. An entry such as "--print-*" matches by prefix. No
 * entry may be empty.
 */
bool is_listed(const char *word, const char *const *list);

/* The same for a long list: `words` are parted by spaces, and match whole. */
bool is_among(const char *word, const char *words);

/* Whether a C driver skips the word after the current option. */
bool cc_option_takes_value(const struct arg_parser *parser);

/* The length of the directory, with its slash, of a Rust source's package. */
size_t package_length(const char *source);

/* What follows the last dot of the file's name, or "". */
const char *extension_of(const char *path);

/* The length of the path without its extension and that dot. */
int stem_length(const char *path);

/* Ignores NULL and the empty path. */
void add_file(struct arg_parser *parser, const char *path, enum file_use use);

/* Adds a.out as the output of a link in which we saw no -o, if that is sure. */
void add_default_program(struct arg_parser *parser);

/* Formats a string that lasts until the next command line is read. */
PRINTF_LIKE(2)
const char *format_text(struct arg_parser *parser, const char *format, ...);

#endif
