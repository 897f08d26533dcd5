/* Linkers in the style of GNU ld, and archivers. */

#include "model/classify/syntax/syntax.h"

#include <strings.h>

/* Options whose value is the next word, less their one or two dashes. */
static const char valued_options[] =
	"A a b c e F f G h I m O P R u Y y z architecture assert audit "
	"auxiliary default-script defsym depaudit dT dynamic-linker "
	"dynamic-list entry error-handling-script exclude-libs export "
	"export-dynamic-symbol export-dynamic-symbol-list filter fini flavor "
	"format gpsize hash-style ignore-unresolved-symbol image-base init "
	"just-symbols Map mllvm mri-script oformat opt-remarks-filename "
	"opt-remarks-format opt-remarks-passes orphan-handling out-implib "
	"plugin plugin-opt require-defined retain-symbols-file rpath "
	"rpath-link section-start soname spare-dynamic-tags sysroot task-link "
	"Tbss Tdata Tldata-segment trace-symbol Trodata-segment Ttext "
	"Ttext-segment undefined version-exports-section wrap";

static const char *const queries[] = { "--version", "-version",      "--help",
	                               "-help",     "--target-help", NULL };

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
	const char *output = NULL;

	while (next_word(parser)) {
		const char *value, *word = parser->word;

		if (!strncasecmp(word, "/out:", 5) ||
		    !strncasecmp(word, "-out:", 5))
			output = word + 5; /* lld-link's spelling */
		else if (!at_option(parser))
			add_file(parser, word, FILE_INPUT);
		else if (is_among(word + strspn(word, "-"), valued_options))
			next_word(parser);
		else if (parse_file_option(parser))
			continue;
		else if (is_listed(word, queries))
			line->query = true;
		else if ((value = option_value(parser, "-o")) ||
		         (value = option_value(parser, "--output")))
			output = value;
	}
	/* With nothing to link, it tests an option or prints its version. */
	if (!parser->process->truncated &&
	    (!output || text_equal(output, "/dev/null")) &&
	    !command_line_first(line, FILE_INPUT) &&
	    !command_line_first(line, FILE_LIBRARY))
		line->query = true;
	if (output)
		add_file(parser, output, FILE_OUTPUT);
	else
		add_default_program(parser);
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
