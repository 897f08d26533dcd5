/* Linkers in the style of GNU ld, and archivers. */

#include "model/classify/syntax/syntax.h"

/* Options whose value is the next word, which we skip. */
static const char *const valued_options[] = {
	"-m",
	"-z",
	"-e",
	"-u",
	"-h",
	"-y",
	"-flavor",
	"-plugin",
	"--plugin",
	"-plugin-opt",
	"-mllvm",
	"-dynamic-linker",
	"--dynamic-linker",
	"-soname",
	"--soname",
	"-rpath",
	"--rpath",
	"-rpath-link",
	"--entry",
	"--undefined",
	"--wrap",
	"--defsym",
	"--sysroot",
	"--oformat",
	"--hash-style",
	"--image-base",
	"-Map",
	"-O",
	"-R",
	"--exclude-libs",
	"--export",
	NULL,
};

static const char *const queries[] = { "--version", "-version",      "--help",
	                               "-help",     "--target-help", NULL };

/* These are queries only when there is nothing to link. */
static const char *const verbose_options[] = { "-v", "-V", "--verbose",
	                                       "--print-*", NULL };

static bool parse_file_option(struct arg_parser *parser)
{
	return add_file_option(parser, "-l", FILE_LIBRARY) ||
	       add_file_option(parser, "--library", FILE_LIBRARY) ||
	       add_file_option(parser, "-L", FILE_LIBRARY_DIR) ||
	       add_file_option(parser, "--library-path", FILE_LIBRARY_DIR) ||
	       add_file_option(parser, "-T", FILE_INPUT) ||
	       add_file_option(parser, "--script", FILE_INPUT) ||
	       add_file_option(parser, "--version-script", FILE_INPUT) ||
	       add_file_option(parser, "--dependency-file", FILE_DEPENDENCIES);
}

void parse_ld(struct arg_parser *parser)
{
	struct command_line *line = parser->line;
	const char *output = parser->process->truncated ? NULL : "a.out";
	bool verbose = false;

	while (next_word(parser)) {
		const char *value;

		if (!at_option(parser))
			add_file(parser, parser->word, FILE_INPUT);
		else if (parse_file_option(parser))
			continue;
		else if (is_listed(parser->word, valued_options))
			next_word(parser);
		else if (is_listed(parser->word, queries))
			line->query = true;
		else if (is_listed(parser->word, verbose_options))
			verbose = true;
		else if ((value = option_value(parser, "-o")) ||
		         (value = option_value(parser, "--output")))
			output = value;
	}
	if (verbose && !command_line_first(line, FILE_INPUT) &&
	    !command_line_first(line, FILE_LIBRARY))
		line->query = true;
	add_file(parser, output, FILE_OUTPUT);
}

static void parse_archiver_option(struct arg_parser *parser)
{
	if (at_word(parser, "--plugin") || at_word(parser, "--target"))
		next_word(parser);
	else if (is_listed(parser->word, queries))
		parser->line->query = true;
}

static bool next_archiver_operand(struct arg_parser *parser)
{
	while (next_word(parser)) {
		if (!at_option(parser))
			return true;
		parse_archiver_option(parser);
	}
	return false;
}

/* The operation, as in `rcs` or `-rcs`, follows any long options. */
static const char *parse_operation(struct arg_parser *parser)
{
	while (next_word(parser)) {
		if (!text_starts(parser->word, "--"))
			return parser->word;
		parse_archiver_option(parser);
	}
	return "";
}

void parse_ar(struct arg_parser *parser)
{
	const char *operation = parse_operation(parser);

	if (!next_archiver_operand(parser)) {
		parser->line->query |= strpbrk(operation, "hV") != NULL;
		return;
	}
	/* These modifiers put a member or a count before the archive. */
	if (strpbrk(operation, "abiN") && !next_archiver_operand(parser))
		return;

	add_file(parser, parser->word,
	         strpbrk(operation, "tpx") ? FILE_INPUT : FILE_OUTPUT);
	while (next_archiver_operand(parser))
		add_file(parser, parser->word, FILE_INPUT);
}

void parse_ranlib(struct arg_parser *parser)
{
	while (next_archiver_operand(parser)) {
		add_file(parser, parser->word, FILE_INPUT);
		add_file(parser, parser->word, FILE_OUTPUT);
	}
}
