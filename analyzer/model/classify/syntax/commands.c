/* File utilities, and programs whose syntax we can only guess. */

#include "base/hash.h"
#include "model/classify/syntax/syntax.h"

#include <ctype.h>

/* Skips options, and the value of each one in `valued`. */
static void add_operands(struct arg_parser *parser, enum file_use use,
                         const char *valued)
{
	parser->line->lists_all_files = true;
	while (next_word(parser)) {
		if (parser->word[0] != '-')
			add_file(parser, parser->word, use);
		else if (is_among(parser->word, valued))
			next_word(parser);
	}
}

void parse_input_files(struct arg_parser *parser)
{
	add_operands(parser, FILE_INPUT, "");
}

void parse_output_files(struct arg_parser *parser)
{
	add_operands(parser, FILE_OUTPUT, "-d -r -t --date --reference");
}

void parse_unrelated_files(struct arg_parser *parser)
{
	add_operands(parser, FILE_UNRELATED, "");
}

static void add_edited_files(struct arg_parser *parser, const char *valued)
{
	struct arg_parser again = *parser;

	add_operands(parser, FILE_INPUT, valued);
	add_operands(&again, FILE_OUTPUT, valued);
}

/* The mode, which may look like an option, comes before the files. */
void parse_chmod(struct arg_parser *parser)
{
	while (next_word(parser) && !text_starts(parser->word, "--reference") &&
	       *parser->word == '-' && strpbrk(parser->word + 1, "-Rcfv"))
		continue;
	add_edited_files(parser, "");
}

void parse_strip(struct arg_parser *parser)
{
	static const char valued[] = "-F -I -K -N -O -R -o --keep-section "
				     "--keep-symbol --remove-section";
	struct arg_parser search = *parser;

	while (next_word(&search)) {
		if (add_file_option(&search, "-o", FILE_OUTPUT)) {
			add_operands(parser, FILE_INPUT, valued);
			return;
		}
	}
	add_edited_files(parser, valued);
}

void parse_copy(struct arg_parser *parser)
{
	add_operands(parser, FILE_INPUT, "-g -m -o -S --group --mode --owner");
	if (parser->line->files.count > 1)
		VECTOR_LAST(&parser->line->files)->use = FILE_OUTPUT;
}

/* `cmake -E cmake_depends` and the like only keep CMake's own records. */
void parse_cmake(struct arg_parser *parser)
{
	const char *const *args = parser->rest;

	if (text_equal(args[0], "-E") && args[1] &&
	    text_starts(args[1], "cmake_"))
		parse_unrelated_files(parser);
	else
		parse_unknown(parser);
}

/* What the name of an option, or the key in key=value, says of its value. */
static enum file_use use_of_value(const char *option, size_t length)
{
	static const char *const outputs[] = {
		"o",       "of",          "out",   "output", "outputs",
		"outfile", "output-file", "stamp", NULL,
	};
	static const char *const inputs[] = {
		"if",      "in",    "input", "inputs", "dep", "deps",
		"depends", "needs", "src",   "source", NULL,
	};
	static const char *const depfiles[] = { "MF", "depfile", NULL };
	size_t dashes = MIN(strspn(option, "-"), length);
	char name[16] = "";

	if (length - dashes < sizeof name)
		memcpy(name, option + dashes, length - dashes);
	if (is_listed(name, outputs))
		return FILE_OUTPUT;
	if (is_listed(name, depfiles))
		return FILE_DEPENDENCIES;
	return is_listed(name, inputs) ? FILE_INPUT : FILE_UNKNOWN;
}

/* 3, 0.25, 50M and 200ms, but not 3.o. */
static bool is_quantity(const char *word)
{
	size_t digits = strspn(word, "0123456789.");

	return digits > 0 && isdigit((unsigned char)word[digits - 1]) &&
	       strlen(word + digits) <= strlen("MiB") && !strchr(word, '/');
}

/* Adds the parts of a list, "a.c,b.c", or of code, "open('a.txt')". */
static void add_parts(struct arg_parser *parser, const char *word)
{
	static const char separators[] = " \t\n,:;'\"()";

	if (!strpbrk(word, separators))
		return;
	while (*(word += strspn(word, separators))) {
		size_t length = strcspn(word, separators);

		add_file(parser,
		         arena_string(&parser->line->strings, word, length),
		         FILE_IN_TEXT);
		word += length;
	}
}

/* `length` is that of `option`, and 0 if the value follows no option. */
static void guess_value(struct arg_parser *parser, const char *option,
                        size_t length, const char *value)
{
	enum file_use use =
		length ? use_of_value(option, length) : FILE_UNKNOWN;

	if (!*value || (use == FILE_UNKNOWN && is_quantity(value)))
		return;
	if (use == FILE_INPUT || use == FILE_UNKNOWN) {
		add_parts(parser, value);
		if (strchr(value, ','))
			use = FILE_UNRELATED; /* only its parts are files */
	}
	add_file(parser, value, use);
	if (length)
		VECTOR_LAST(&parser->line->files)->option =
			hash_bytes(0, option, length) | 1;
}

static bool may_be_source(const char *option, const char *word)
{
	enum file_use use = use_of_value(option, strlen(option));

	return (use == FILE_INPUT || use == FILE_UNKNOWN) &&
	       !strchr(word, '=') &&
	       isalpha((unsigned char)*extension_of(word));
}

/* Any word may be a file, and we take it for the value of the option before. */
static void guess(struct arg_parser *parser, bool needs_source)
{
	const char *option = "";

	parser->line->lists_all_files = true;
	while (next_word(parser)) {
		const char *word = parser->word, *equals = strchr(word, '=');

		if (equals && !strpbrk(word, " \n")) {
			guess_value(parser, word, (size_t)(equals - word),
			            equals + 1);
		} else if (*word != '-' && needs_source &&
		           may_be_source(option, word)) {
			add_file(parser, word, FILE_SOURCE);
			needs_source = false;
		} else if (*word != '-') {
			guess_value(parser, option, strlen(option), word);
		}
		option = *word == '-' && !equals ? word : "";
	}
}

/* Starts again from argv[1], since an interpreter's script is a file too. */
void parse_unknown(struct arg_parser *parser)
{
	const char *const *args = parser->process->args;

	parser->rest = args + (*args != NULL);
	guess(parser, false);
}

void parse_translator(struct arg_parser *parser)
{
	parser->line->stage = STAGE_OBJECT;
	guess(parser, true);
}
