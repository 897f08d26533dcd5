/* Drivers like gcc and clang, and compilers like cc1. */

#include "model/classify/syntax/syntax.h"

#define HEADER_EXTENSIONS "h H hh hp hpp HPP hxx h++ tcc"

static const char source_extensions[] =
	"c cc cpp cxx c++ C cp CPP i ii s S sx m mm M mi mii "
	"cppm ccm cxxm c++m ixx iim pcm cu hip cl clcpp ptx ll bc "
	"f F for FOR ftn FTN fpp FPP f77 f90 F90 f95 F95 f03 F03 f08 F08 "
	"go d adb ads zig " HEADER_EXTENSIONS;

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
	const char
		*module_output; /* from -fmodule-output; "" for the default */
	bool source_is_typed;   /* the first source came after -x */
	bool needs_link;        /* an operand is not a header */
	bool is_cc1;            /* cc1 or clang -cc1, not a driver */
	bool lists_dependencies;
	bool shows_settings;
};

static bool is_header(const char *path, const char *language)
{
	return language ? text_ends(language, "-header")
	                : is_among(extension_of(path), HEADER_EXTENSIONS);
}

/* cc1 has one source. f951 is given it twice, and clang's follows -x. */
static void add_only_source(struct arg_parser *parser,
                            struct cc_options *options)
{
	FOR_EACH (file, &parser->line->files) {
		if (file->use != FILE_SOURCE)
			continue;
		if (options->source_is_typed || !options->language)
			return;
		file->use = FILE_UNRELATED;
	}
	options->source_is_typed = options->language != NULL;
	add_file(parser, parser->word, FILE_SOURCE);
}

static void parse_operand(struct arg_parser *parser, struct cc_options *options)
{
	const char *path = parser->word;
	bool source = at_word(parser, "-") ||
	              is_among(extension_of(path), source_extensions);

	/* -x covers what follows it, but lto-wrapper's inputs are objects. */
	if (options->language)
		source = *path != '@' && !text_equal(options->language, "lto");
	options->needs_link |= !is_header(path, options->language);
	if (!options->is_cc1)
		add_file(parser, path, source ? FILE_SOURCE : FILE_INPUT);
	else if (source)
		add_only_source(parser, options);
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
	static const struct {
		const char *option;
		enum stage stage;
		const char *extension; /* NULL: no output that we can name */
	} stops[] = {
		{ "-c", STAGE_OBJECT, "o" },
		{ "-S", STAGE_OBJECT, "s" },
		{ "-E", STAGE_PREPROCESS, NULL },
		{ "-M", STAGE_PREPROCESS, NULL },
		{ "-MM", STAGE_PREPROCESS, NULL },
		{ "-fsyntax-only", STAGE_OBJECT, NULL },
		{ "--precompile", STAGE_OBJECT, "pcm" },
		{ "--analyze", STAGE_OBJECT, NULL },
		{ "--compile", STAGE_OBJECT, "o" },
		{ "-emit-ast", STAGE_OBJECT, "ast" },
		/* nvcc's */
		{ "-dc", STAGE_OBJECT, "o" },
		{ "-cubin", STAGE_OBJECT, "cubin" },
		{ "-fatbin", STAGE_OBJECT, "fatbin" },
		{ "-ptx", STAGE_OBJECT, "ptx" },
	};

	for (size_t i = 0; i < COUNT_OF(stops); i++) {
		if (stops[i].option[1] != parser->word[1] ||
		    !at_word(parser, stops[i].option))
			continue;
		parser->line->stage = MAX(parser->line->stage, stops[i].stage);
		if (!text_equal(stops[i].extension, "o"))
			options->extension = stops[i].extension;
		return true;
	}
	return false;
}

/* The compiler reads a precompiled form of the header, if there is one. */
static void add_included(struct arg_parser *parser, const char *header)
{
	add_file(parser, header, FILE_INPUT);
	add_file(parser, format_text(parser, "%s.gch", header),
	         FILE_POSSIBLE_INPUT);
	add_file(parser, format_text(parser, "%s.pch", header),
	         FILE_POSSIBLE_INPUT);
}

/* Precompiled headers and C++ modules. */
static bool parse_precompiled(struct arg_parser *parser,
                              struct cc_options *options)
{
	const char *value;

	/* CMake passes `-Xclang -include-pch -Xclang FILE`. */
	if (at_word(parser, "-Xclang") &&
	    text_equal(parser->rest[0], "-include-pch") &&
	    text_equal(parser->rest[1], "-Xclang") && parser->rest[2]) {
		add_file(parser, parser->rest[2], FILE_INPUT);
		parser->rest += 3;
	} else if ((value = option_value(parser, "-include")) ||
	           (value = option_value(parser, "--include")) ||
	           (value = option_value(parser, "--pre-include"))) {
		add_included(parser, value);
	} else if ((value = text_after(parser->word, "-fmodule-file="))) {
		const char *equals = strchr(value, '='); /* NAME=FILE */

		add_file(parser, equals ? equals + 1 : value, FILE_INPUT);
	} else if ((value = text_after(parser->word, "-fmodule-output"))) {
		options->module_output = value + (*value == '=');
	} else {
		return add_file_option(parser, "-include-pch", FILE_INPUT);
	}
	return true;
}

static bool parse_file_option(struct arg_parser *parser)
{
	return add_file_option(parser, "-l", FILE_LIBRARY) ||
	       add_file_option(parser, "--library", FILE_LIBRARY) ||
	       add_file_option(parser, "-L", FILE_LIBRARY_DIR) ||
	       add_file_option(parser, "--library-path", FILE_LIBRARY_DIR) ||
	       add_file_option(parser, "-T", FILE_INPUT) ||
	       add_file_option(parser, "-imacros", FILE_INPUT) ||
	       add_file_option(parser, "--imacros", FILE_INPUT) ||
	       add_file_option(parser, "-MF", FILE_DEPENDENCIES) ||
	       add_file_option(parser, "-dependency-file", FILE_DEPENDENCIES);
}

/* Most options are -D, -I or -W, so we skip those first. */
static bool is_plain_setting(const char *option)
{
	switch (option[1]) {
	case 'D':
	case 'I':
		return option[2] != '\0';
	case 'W':
		return (!option[2] || option[3] != ',') &&
		       !text_equal(option, "-Werror");
	default:
		return false;
	}
}

static void parse_option(struct arg_parser *parser, struct cc_options *options)
{
	const char *value;

	if (is_plain_setting(parser->word) || parse_stage(parser, options) ||
	    parse_precompiled(parser, options))
		return;

	if ((value = option_value(parser, "-Xlinker"))) {
		parse_linker_word(parser, value);
	} else if (cc_option_takes_value(parser)) {
		next_word(parser);
	} else if (parse_file_option(parser)) {
		return;
	} else if ((value = option_value(parser, "-o")) ||
	           (value = option_value(parser, "--output")) ||
	           (value = option_value(parser, "--output-file"))) {
		options->output = value;
	} else if ((value = option_value(parser, "-x")) ||
	           (value = option_value(parser, "--language"))) {
		options->language = text_equal(value, "none") ? NULL : value;
	} else if ((value = text_after(parser->word, "-Wl,"))) {
		parse_linker_words(parser, value);
	} else if ((value = text_after(parser->word, "-Wp,-MD,")) ||
	           (value = text_after(parser->word, "-Wp,-MMD,"))) {
		add_file(parser, value, FILE_DEPENDENCIES);
	} else if (at_word(parser, "-MD") || at_word(parser, "-MMD") ||
	           text_starts(parser->word, "--write-")) {
		options->lists_dependencies = !options->is_cc1;
		if (options->is_cc1 && next_word(parser))
			add_file(parser, parser->word, FILE_DEPENDENCIES);
	} else if (at_word(parser, "-dM") || at_word(parser, "-v")) {
		options->shows_settings = true;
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

/* The outputs of a command that has no -o, one for each source. */
static void add_default_outputs(struct arg_parser *parser,
                                const struct cc_options *options)
{
	struct command_line *line = parser->line;

	for (size_t i = 0, count = line->files.count; i < count; i++) {
		struct named_file file = line->files.items[i];

		if (file.use != FILE_SOURCE)
			continue;
		if (options->needs_link)
			add_with_extension(parser, path_name(file.path),
			                   options->extension, FILE_OUTPUT);
		else
			add_file(parser,
			         format_text(parser, "%s.gch", file.path),
			         FILE_OUTPUT);
	}
}

static void add_outputs(struct arg_parser *parser,
                        const struct cc_options *options)
{
	struct command_line *line = parser->line;

	if (options->output)
		add_file(parser, options->output, FILE_OUTPUT);
	else if (line->stage == STAGE_PREPROCESS)
		add_file(parser, "-", FILE_OUTPUT);
	else if (line->stage == STAGE_LINK)
		add_default_program(parser);
	else if (options->extension && !line->query)
		add_default_outputs(parser, options);

	const char *output = command_line_first(line, FILE_OUTPUT);
	if (output && text_equal(options->module_output, ""))
		add_with_extension(parser, output, "pcm", FILE_OUTPUT);
	else
		add_file(parser, options->module_output, FILE_OUTPUT);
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
	/* A command with only headers precompiles them, even without -c. */
	if (!options.needs_link && command_line_first(line, FILE_SOURCE))
		line->stage = MAX(line->stage, STAGE_OBJECT);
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
