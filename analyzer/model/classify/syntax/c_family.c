/* Drivers like gcc and clang, compilers like cc1, and assemblers. */

#include "model/classify/syntax/syntax.h"

static const char *const source_extensions[] = {
	"c",   "cc",  "cpp", "cxx", "c++", "C",   "cp",  "CPP",  "i",   "ii",
	"s",   "S",   "sx",  "h",   "hh",  "hpp", "hxx", "cppm", "ixx", "m",
	"mm",  "mi",  "mii", "cu",  "hip", "cl",  "ll",  "f",    "F",   "for",
	"FOR", "ftn", "fpp", "f77", "f90", "F90", "f95", "F95",  "f03", "F03",
	"f08", "F08", "go",  "d",   "adb", "ads", "zig", NULL,
};

/* Options whose value is the next word, which we skip. */
static const char *const valued_options[] = {
	"-I",
	"-D",
	"-U",
	"-B",
	"-J",
	"-u",
	"-z",
	"-e",
	"-MT",
	"-MQ",
	"-MJ",
	"-isystem",
	"-iquote",
	"-idirafter",
	"-isysroot",
	"-iprefix",
	"-imultiarch",
	"-imultilib",
	"-internal-*",
	"--sysroot",
	"--param",
	"-target",
	"-triple",
	"-arch",
	"-mllvm",
	"-Xclang",
	"-Xassembler",
	"-Xpreprocessor",
	"-wrapper",
	"-dumpbase",
	"-dumpbase-ext",
	"-dumpdir",
	"-auxbase",
	"-auxbase-strip",
	"-aux-info",
	"-main-file-name",
	"-resource-dir",
	"-split-dwarf-*",
	"--serialize-diagnostics",
	"-fintrinsic-modules-path",
	"-specs",
	"-fdebug-compilation-dir",
	"-coverage-notes-file",
	"-coverage-data-file",
	"-gcc-toolchain",
	NULL,
};

static const char *const queries[] = {
	"--version",    "--help",        "--help=*",
	"-help",        "--target-help", "-###",
	"-dumpmachine", "-dumpversion",  "-dumpfullversion",
	"-dumpspecs",   "-print-*",      "--print-*",
	NULL,
};

static const char *const linker_queries[] = { "--version", "--help", NULL };

struct cc_options {
	const char *output;
	const char *language;  /* from -x */
	const char *extension; /* of the outputs that are not named */
	bool is_cc1;           /* cc1 or clang -cc1, not a driver */
	bool lists_dependencies;
	bool shows_settings;
};

static void parse_operand(struct arg_parser *parser,
                          const struct cc_options *options)
{
	const char *path = parser->word;
	bool source = at_word(parser, "-") ||
	              is_listed(extension_of(path), source_extensions);

	/* -x covers what follows it, but lto-wrapper's inputs are objects. */
	if (options->language && !text_equal(options->language, "none"))
		source = !text_equal(options->language, "lto");
	/* f951 is given its source twice. */
	if (!options->is_cc1 ||
	    (source && !command_line_first(parser->line, FILE_SOURCE)))
		add_file(parser, path, source ? FILE_SOURCE : FILE_INPUT);
}

static void parse_linker_word(struct arg_parser *parser, const char *word)
{
	if (is_listed(word, linker_queries))
		parser->line->query = true;
	else if (text_starts(word, "-l"))
		add_file(parser, word + 2, FILE_LIBRARY);
	else if (*word != '-')
		add_file(parser, word, FILE_POSSIBLE_INPUT);
	else if (strchr(word, '='))
		add_file(parser, strchr(word, '=') + 1, FILE_POSSIBLE_INPUT);
}

static void parse_linker_words(struct arg_parser *parser, const char *words)
{
	while (*words) {
		size_t length = strcspn(words, ",");

		parse_linker_word(parser, arena_string(&parser->line->strings,
		                                       words, length));
		words += length + (words[length] == ',');
	}
}

static bool parse_stage(struct arg_parser *parser, struct cc_options *options)
{
	enum stage stage = STAGE_OBJECT;

	if (at_word(parser, "-E") || at_word(parser, "-M") ||
	    at_word(parser, "-MM"))
		stage = STAGE_PREPROCESS;
	else if (at_word(parser, "-S"))
		options->extension = "s";
	else if (at_word(parser, "-fsyntax-only"))
		options->extension = NULL;
	else if (!at_word(parser, "-c"))
		return false;
	parser->line->stage = MAX(parser->line->stage, stage);
	return true;
}

static bool parse_file_option(struct arg_parser *parser)
{
	return add_file_option(parser, "-l", FILE_LIBRARY) ||
	       add_file_option(parser, "-L", FILE_LIBRARY_DIR) ||
	       add_file_option(parser, "-T", FILE_INPUT) ||
	       add_file_option(parser, "-include", FILE_INPUT) ||
	       add_file_option(parser, "-include-pch", FILE_INPUT) ||
	       add_file_option(parser, "-imacros", FILE_INPUT) ||
	       add_file_option(parser, "-MF", FILE_DEPENDENCIES) ||
	       add_file_option(parser, "-dependency-file", FILE_DEPENDENCIES);
}

/* Most options are -D, -I, -O, -g or -W, so we skip those first. */
static bool is_plain_setting(const char *option)
{
	switch (option[1]) {
	case 'D':
	case 'I':
	case 'O':
	case 'g':
		return option[2] != '\0';
	case 'W':
		return !option[2] || option[3] != ',';
	default:
		return false;
	}
}

static void parse_option(struct arg_parser *parser, struct cc_options *options)
{
	const char *value;

	if (is_plain_setting(parser->word) || parse_stage(parser, options) ||
	    parse_file_option(parser))
		return;

	if ((value = option_value(parser, "-o")) ||
	    (value = option_value(parser, "--output"))) {
		options->output = value;
	} else if ((value = option_value(parser, "-x"))) {
		options->language = value;
	} else if ((value = text_after(parser->word, "-Wl,"))) {
		parse_linker_words(parser, value);
	} else if ((value = option_value(parser, "-Xlinker"))) {
		parse_linker_word(parser, value);
	} else if ((value = text_after(parser->word, "-Wp,-MD,")) ||
	           (value = text_after(parser->word, "-Wp,-MMD,"))) {
		add_file(parser, value, FILE_DEPENDENCIES);
	} else if (at_word(parser, "-MD") || at_word(parser, "-MMD")) {
		options->lists_dependencies = !options->is_cc1;
		if (options->is_cc1 && next_word(parser))
			add_file(parser, parser->word, FILE_DEPENDENCIES);
	} else if (at_word(parser, "-dM") || at_word(parser, "-v")) {
		options->shows_settings = true;
	} else if (is_listed(parser->word, valued_options)) {
		next_word(parser);
	} else if (!options->is_cc1 && is_listed(parser->word, queries)) {
		parser->line->query = true;
	}
}

static void add_with_extension(struct arg_parser *parser, const char *path,
                               const char *extension, enum file_use use)
{
	add_file(parser,
	         format_text(parser, "%.*s.%s", stem_length(path), path,
	                     extension),
	         use);
}

static void add_outputs(struct arg_parser *parser,
                        const struct cc_options *options)
{
	struct command_line *line = parser->line;

	if (options->output) {
		add_file(parser, options->output, FILE_OUTPUT);
	} else if (line->stage == STAGE_PREPROCESS) {
		add_file(parser, "-", FILE_OUTPUT);
	} else if (line->stage == STAGE_LINK) {
		add_file(parser, "a.out", FILE_OUTPUT);
	} else if (options->extension) {
		for (size_t i = 0, count = line->files.count; i < count; i++) {
			struct named_file file = line->files.items[i];

			if (file.use == FILE_SOURCE)
				add_with_extension(parser, path_name(file.path),
				                   options->extension,
				                   FILE_OUTPUT);
		}
	}

	const char *output = command_line_first(line, FILE_OUTPUT);
	if (options->lists_dependencies && output &&
	    !command_line_first(line, FILE_DEPENDENCIES))
		add_with_extension(parser, output, "d", FILE_DEPENDENCIES);
}

/* True if the command only tests a flag or lists the macros. */
static bool has_no_real_input(const struct command_line *line,
                              const struct cc_options *options)
{
	const char *source = command_line_first(line, FILE_SOURCE);

	if (text_equal(source, "-"))
		return text_equal(options->output, "/dev/null") ||
		       (line->stage == STAGE_PREPROCESS &&
		        options->shows_settings);
	if (source)
		return text_equal(source, "/dev/null");
	return !command_line_first(line, FILE_INPUT) &&
	       !command_line_first(line, FILE_LIBRARY) &&
	       !command_line_first(line, FILE_POSSIBLE_INPUT);
}

static void parse_words(struct arg_parser *parser, struct cc_options *options)
{
	while (next_word(parser)) {
		if (at_option(parser))
			parse_option(parser, options);
		else
			parse_operand(parser, options);
	}
}

void parse_cc(struct arg_parser *parser)
{
	struct command_line *line = parser->line;
	struct cc_options options = { .extension = "o" };
	bool is_cpp = text_equal(parser->process->tool, "cpp");

	if (is_cpp)
		line->stage = STAGE_PREPROCESS;
	parse_words(parser, &options);
	if (is_cpp && line->files.count == 0)
		add_file(parser, "-", FILE_SOURCE);
	if (!parser->process->truncated && has_no_real_input(line, &options))
		line->query = true;
	add_outputs(parser, &options);
}

void parse_cc1(struct arg_parser *parser)
{
	struct cc_options options = { .is_cc1 = true };

	parser->line->stage = STAGE_OBJECT;
	parse_words(parser, &options);
	add_outputs(parser, &options);
}

void parse_as(struct arg_parser *parser)
{
	static const char *const valued[] = {
		"-I",
		"-f",
		"-D",
		"-MT",
		"-MQ",
		"--defsym",
		"--debug-prefix-map",
		NULL,
	};

	parser->line->stage = STAGE_OBJECT;
	while (next_word(parser)) {
		if (!at_option(parser))
			add_file(parser, parser->word, FILE_SOURCE);
		else if (is_listed(parser->word, valued))
			next_word(parser);
		else if (is_listed(parser->word, queries))
			parser->line->query = true;
		else if (!add_file_option(parser, "--MD", FILE_DEPENDENCIES) &&
		         !add_file_option(parser, "-MD", FILE_DEPENDENCIES) &&
		         !add_file_option(parser, "-MF", FILE_DEPENDENCIES))
			add_file_option(parser, "-o", FILE_OUTPUT);
	}
	if (!command_line_first(parser->line, FILE_SOURCE))
		add_file(parser, "-", FILE_SOURCE);
}
