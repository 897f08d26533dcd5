/* The compilers of Haskell, Zig, Go and the JVM's languages. */

#include "model/classify/syntax/syntax.h"
#include "model/classify/temporary.h"

#include <ctype.h>

static void parse_ghc_operand(struct arg_parser *parser, const char **module)
{
	static const char *const sources[] = { "hs",  "lhs", "hs-boot",
		                               "cmm", "c",   "cpp",
		                               "s",   "S",   NULL };
	static const char *const objects[] = { "o", "dyn_o", "p_o",
		                               "a", "so",    NULL };
	const char *word = parser->word;

	if (is_listed(extension_of(word), sources))
		add_file(parser, word, FILE_SOURCE);
	else if (is_listed(extension_of(word), objects))
		add_file(parser, word, FILE_INPUT);
	else if (isupper((unsigned char)*word) && !strchr(word, '/') &&
	         !*module)
		*module = word;
}

void parse_ghc(struct arg_parser *parser)
{
	static const char *const valued[] = {
		"-odir",       "-hidir",        "-hiedir",  "-stubdir",
		"-outputdir",  "-tmpdir",       "-osuf",    "-hisuf",
		"-ohi",        "-main-is",      "-package", "-package-db",
		"-package-id", "-this-unit-id", "-x",       "-e",
		"-optl",       "-optc",         "-optP",    "-pgml",
		"-pgmc",       "-pgma",         NULL,
	};
	static const char *const queries[] = {
		"--version", "-V",        "--numeric-version", "--info",
		"--help",    "--print-*", "--supported-*",     "--show-options",
		NULL,
	};
	struct command_line *line = parser->line;
	const char *module = NULL;

	while (next_word(parser)) {
		if (!at_option(parser))
			parse_ghc_operand(parser, &module);
		else if (at_word(parser, "-o"))
			add_file_option(parser, "-o", FILE_OUTPUT);
		else if (at_word(parser, "-c") || at_word(parser, "-no-link"))
			line->stage = STAGE_OBJECT;
		else if (is_listed(parser->word, valued))
			next_word(parser);
		else if (is_listed(parser->word, queries))
			line->query = true;
	}

	const char *source = command_line_first(line, FILE_SOURCE);
	if (!source)
		line->name = module;
	else if (!command_line_first(line, FILE_OUTPUT))
		add_file(parser,
		         format_text(parser, "%.*s%s", stem_length(source),
		                     source,
		                     line->stage == STAGE_LINK ? "" : ".o"),
		         FILE_OUTPUT);
}

void parse_zig(struct arg_parser *parser)
{
	static const char *const queries[] = { "version", "env",  "targets",
		                               "libc",    "help", "--help",
		                               "-h",      NULL };
	static const char *const sources[] = { "zig", "c", "cpp", "cc",
		                               "s",   "S", NULL };
	static const char *const linking[] = { "build-exe", "build-lib", "run",
		                               "test", NULL };

	if (!next_word(parser) || is_listed(parser->word, queries)) {
		parser->line->query = true;
		return;
	}
	if (!is_listed(parser->word, linking))
		parser->line->stage = STAGE_OBJECT;

	while (next_word(parser) && !at_word(parser, "--")) {
		const char *value;

		if ((value = option_value(parser, "--name")))
			parser->line->name = value;
		else if ((value = text_after(parser->word, "-femit-bin=")))
			add_file(parser, value, FILE_OUTPUT);
		else if ((value = text_after(parser->word, "-Mroot=")))
			add_file(parser, value, FILE_SOURCE);
		else if (at_word(parser, "-fno-emit-bin"))
			parser->line->stage = STAGE_OBJECT;
		else if (!at_option(parser))
			add_file(parser, parser->word,
			         is_listed(extension_of(parser->word), sources)
			                 ? FILE_SOURCE
			                 : FILE_POSSIBLE_INPUT);
	}
}

void parse_javac(struct arg_parser *parser)
{
	static const char *const queries[] = { "-version", "--version", "-help",
		                               "--help", NULL };
	static const char *const sources[] = { "java", "scala", "kt", NULL };
	bool asks = false;

	parser->line->stage = STAGE_OBJECT;
	while (next_word(parser)) {
		if (is_listed(extension_of(parser->word), sources))
			add_file(parser, parser->word, FILE_SOURCE);
		else if (text_ends(parser->word, ".jar"))
			add_file(parser, parser->word, FILE_POSSIBLE_INPUT);
		else
			asks |= is_listed(parser->word, queries);
	}
	parser->line->query =
		asks && !command_line_first(parser->line, FILE_SOURCE);
}

/* What to call the directory that go works in, or NULL. `dir` is from -C. */
static const char *go_directory(const char *dir, const char *cwd)
{
	if (dir && *dir && !text_equal(dir, "."))
		return dir;
	return cwd && *path_name(cwd) ? path_name(cwd) : NULL;
}

/*
 * Go's linker writes a temporary file, so only the go command knows the
 * program's name. We take it from -o, else the package, else the directory.
 */
void parse_go(struct arg_parser *parser)
{
	static const char *const make_programs[] = { "build", "install", "run",
		                                     "test", NULL };
	static const char valued[] =
		"-asmflags -buildmode -compiler -coverpkg -coverprofile -exec "
		"-gccgoflags -gcflags -ldflags -modfile -overlay -pgo -pkgdir "
		"-run -tags -toolexec";
	const char *output = NULL, *package = NULL, *dir = NULL;

	while (next_word(parser) && at_option(parser))
		dir = option_value(parser, "-C") ?: dir;
	if (!parser->word)
		return;
	parser->line->query =
		at_word(parser, "version") || at_word(parser, "env");
	if (!is_listed(parser->word, make_programs))
		return;

	while (next_word(parser)) {
		if (at_word(parser, "-o") || text_starts(parser->word, "-o="))
			output = option_value(parser, "-o");
		else if (text_starts(parser->word, "-C"))
			dir = option_value(parser, "-C");
		else if (is_among(parser->word, valued))
			next_word(parser);
		else if (!package && (text_starts(parser->word, "./") ||
		                      text_ends(parser->word, ".go")))
			package = parser->word;
	}
	add_file(parser,
	         dir && output && *output != '/'
	                 ? format_text(parser, "%s/%s", dir, output)
	                 : output,
	         FILE_OUTPUT);
	if (!output || !*output || is_temporary(output))
		output = package ?: go_directory(dir, parser->process->cwd);
	parser->line->name = output;
}

void parse_go_tool(struct arg_parser *parser)
{
	static const char *const valued[] = { "-trimpath",  "-buildid",
		                              "-I",         "-D",
		                              "-X",         "-objdir",
		                              "-goversion", NULL };
	bool links = parser->process->role == ROLE_LINK;

	while (next_word(parser) && !at_word(parser, "--")) {
		if (!at_option(parser) && *extension_of(parser->word))
			add_file(parser, parser->word,
			         links ? FILE_INPUT : FILE_SOURCE);
		else if (at_word(parser, "-V") || at_word(parser, "-V=full"))
			parser->line->query = true;
		else if (at_word(parser, "-p") ||
		         at_word(parser, "-importpath"))
			parser->line->name = option_value(parser, parser->word);
		else if (at_word(parser, "-o") || at_word(parser, "-asmhdr"))
			add_file_option(parser, parser->word, FILE_OUTPUT);
		else if (at_word(parser, "-importcfg") ||
		         at_word(parser, "-symabis"))
			add_file_option(parser, parser->word, FILE_INPUT);
		else if (is_listed(parser->word, valued))
			next_word(parser);
	}

	/* The package of every program is called main. */
	const char *source = command_line_first(parser->line, FILE_SOURCE);
	if (text_equal(parser->line->name, "main") && source &&
	    !is_temporary(source))
		parser->line->package =
			format_text(parser, "%.*s.",
		                    (int)(path_name(source) - source), source);
}
