/* Assemblers. The same letter takes a value in one and none in the next. */

#include "model/classify/syntax/syntax.h"

struct assembler_syntax {
	const char *valued;     /* options whose value is the next word */
	const char *queries;    /* other than --version and --help */
	const char *preprocess; /* options that stop after the preprocessor */
};

static bool parse_file_option(struct arg_parser *parser)
{
	return add_file_option(parser, "--MD", FILE_DEPENDENCIES) ||
	       add_file_option(parser, "-MF", FILE_DEPENDENCIES) ||
	       add_file_option(parser, "-P", FILE_INPUT) ||
	       add_file_option(parser, "--include", FILE_INPUT) ||
	       add_file_option(parser, "--objfile", FILE_OUTPUT) ||
	       add_file_option(parser, "--output-file", FILE_OUTPUT) ||
	       add_file_option(parser, "-o", FILE_OUTPUT);
}

static void parse_option(struct arg_parser *parser,
                         const struct assembler_syntax *syntax)
{
	if (is_among(parser->word, syntax->valued)) {
		next_word(parser);
	} else if (is_among(parser->word, "--version --help --target-help") ||
	           is_among(parser->word, syntax->queries)) {
		parser->line->query = true;
	} else if (is_among(parser->word, syntax->preprocess)) {
		parser->line->stage = STAGE_PREPROCESS;
	} else if (!at_word(parser, "-MD")) {
		parse_file_option(parser);
	} else if (*parser->rest && **parser->rest != '-' && parser->rest[1]) {
		/* nasm's -MD may come without a file. */
		add_file_option(parser, "-MD", FILE_DEPENDENCIES);
	}
}

static void parse_assembler(struct arg_parser *parser,
                            struct assembler_syntax syntax)
{
	parser->line->stage = STAGE_OBJECT;
	while (next_word(parser)) {
		if (at_option(parser))
			parse_option(parser, &syntax);
		else
			add_file(parser, parser->word, FILE_SOURCE);
	}
	if (!command_line_first(parser->line, FILE_SOURCE))
		add_file(parser, "-", FILE_SOURCE);
}

/* GNU as. llvm-mc and ptxas have no options that clash with it. */
void parse_as(struct arg_parser *parser)
{
	parse_assembler(
		parser,
		(struct assembler_syntax){
			.valued = "-I -G --defsym -defsym --debug-prefix-map "
				  "-triple -arch -filetype -mcpu -mattr "
				  "--gpu-name --opt-level -maxrregcount",
			.queries = "--dump-config",
			.preprocess = "",
		});
}

void parse_nasm(struct arg_parser *parser)
{
	parse_assembler(
		parser,
		(struct assembler_syntax){
			.valued = "-@ -D -d -F -f -I -i -l -MQ -MT -p -U -u -X "
				  "-Z --before --gpostfix --gprefix --lpostfix "
				  "--lprefix --postfix --pragma --prefix "
				  "--suffix --limit-passes --limit-lines "
				  "--limit-stalled-passes --limit-macro-levels "
				  "--limit-macro-tokens --limit-mmacros "
				  "--limit-rep --limit-eval",
			.queries = "-h -hf -v --v -y",
			.preprocess = "-E -e -M -MG",
		});
}

void parse_yasm(struct arg_parser *parser)
{
	parse_assembler(parser,
	                (struct assembler_syntax){
				.valued = "-a -D -d -E -f -g -I -i -L -l -m -N "
					  "-p -r -U -u -X",
				.queries = "-h --license",
				.preprocess = "-e -M --preproc-only",
			});
}
