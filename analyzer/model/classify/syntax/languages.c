/* The compilers of Haskell, Zig, Go and the JVM's languages. */

#include "model/classify/syntax/syntax.h"
#include "model/classify/temporary.h"

#include <ctype.h>

static void read_ghc_operand(struct reading *reading, const char **module)
{
	static const char *const sources[] = { "hs",  "lhs", "hs-boot",
		                               "cmm", "c",   "cpp",
		                               "s",   "S",   NULL };
	static const char *const objects[] = { "o", "dyn_o", "p_o",
		                               "a", "so",    NULL };
	const char *word = reading->word;

	if (is_listed(extension_of(word), sources))
		name_file(reading, word, FILE_SOURCE);
	else if (is_listed(extension_of(word), objects))
		name_file(reading, word, FILE_INPUT);
	else if (isupper((unsigned char)*word) && !strchr(word, '/') &&
	         !*module)
		*module = word;
}

void read_ghc(struct reading *reading)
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
	struct command_line *line = reading->line;
	const char *module = NULL;

	while (next_word(reading)) {
		if (!at_option(reading))
			read_ghc_operand(reading, &module);
		else if (at_word(reading, "-o"))
			name_option(reading, "-o", FILE_OUTPUT);
		else if (at_word(reading, "-c") || at_word(reading, "-no-link"))
			line->stage = STAGE_OBJECT;
		else if (is_listed(reading->word, valued))
			next_word(reading);
		else if (is_listed(reading->word, queries))
			line->query = true;
	}

	const char *source = command_line_first(line, FILE_SOURCE);
	if (!source)
		line->name = module;
	else if (!command_line_first(line, FILE_OUTPUT))
		name_file(reading,
		          derive(reading, "%.*s%s", stem_length(source), source,
		                 line->stage == STAGE_LINK ? "" : ".o"),
		          FILE_OUTPUT);
}

void read_zig(struct reading *reading)
{
	static const char *const queries[] = { "version", "env",  "targets",
		                               "libc",    "help", "--help",
		                               "-h",      NULL };
	static const char *const sources[] = { "zig", "c", "cpp", "cc",
		                               "s",   "S", NULL };
	static const char *const linking[] = { "build-exe", "build-lib", "run",
		                               "test", NULL };

	if (!next_word(reading) || is_listed(reading->word, queries)) {
		reading->line->query = true;
		return;
	}
	if (!is_listed(reading->word, linking))
		reading->line->stage = STAGE_OBJECT;

	while (next_word(reading) && !at_word(reading, "--")) {
		const char *value;

		if ((value = option_value(reading, "--name")))
			reading->line->name = value;
		else if ((value = text_after(reading->word, "-femit-bin=")))
			name_file(reading, value, FILE_OUTPUT);
		else if ((value = text_after(reading->word, "-Mroot=")))
			name_file(reading, value, FILE_SOURCE);
		else if (at_word(reading, "-fno-emit-bin"))
			reading->line->stage = STAGE_OBJECT;
		else if (!at_option(reading))
			name_file(
				reading, reading->word,
				is_listed(extension_of(reading->word), sources)
					? FILE_SOURCE
					: FILE_MENTIONED);
	}
}

void read_javac(struct reading *reading)
{
	static const char *const queries[] = { "-version", "--version", "-help",
		                               "--help", NULL };
	static const char *const sources[] = { "java", "scala", "kt", NULL };
	bool asks = false;

	reading->line->stage = STAGE_OBJECT;
	while (next_word(reading)) {
		if (is_listed(extension_of(reading->word), sources))
			name_file(reading, reading->word, FILE_SOURCE);
		else if (text_ends(reading->word, ".jar"))
			name_file(reading, reading->word, FILE_MENTIONED);
		else
			asks |= is_listed(reading->word, queries);
	}
	reading->line->query =
		asks && !command_line_first(reading->line, FILE_SOURCE);
}

static bool makes_program(const struct reading *reading)
{
	static const char *const commands[] = { "build", "install", "run",
		                                "test", NULL };
	return is_listed(reading->word, commands);
}

/*
 * Go links to a temporary file, so only this command knows the program: by its
 * output, its package, or the directory that it runs in.
 */
void read_go(struct reading *reading)
{
	const char *output = NULL, *package = NULL,
		   *cwd = reading->process->cwd;

	if (!next_word(reading))
		return;
	reading->line->query =
		at_word(reading, "version") || at_word(reading, "env");
	if (!makes_program(reading))
		return;

	while (next_word(reading)) {
		if (at_word(reading, "-o") || text_starts(reading->word, "-o="))
			output = option_value(reading, "-o");
		else if (!package && (text_starts(reading->word, "./") ||
		                      text_ends(reading->word, ".go")))
			package = reading->word;
	}
	name_file(reading, output, FILE_OUTPUT);
	if (!output || !*output || is_temporary(output))
		output = package
		                 ?: cwd && *path_name(cwd) ? path_name(cwd)
		                                           : NULL;
	reading->line->name = output;
}

void read_go_tool(struct reading *reading)
{
	static const char *const valued[] = { "-trimpath",  "-buildid",
		                              "-I",         "-D",
		                              "-X",         "-objdir",
		                              "-goversion", NULL };
	bool links = reading->process->role == ROLE_LINK;

	while (next_word(reading) && !at_word(reading, "--")) {
		if (!at_option(reading) && *extension_of(reading->word))
			name_file(reading, reading->word,
			          links ? FILE_INPUT : FILE_SOURCE);
		else if (at_word(reading, "-V") || at_word(reading, "-V=full"))
			reading->line->query = true;
		else if (at_word(reading, "-p") ||
		         at_word(reading, "-importpath"))
			reading->line->name =
				option_value(reading, reading->word);
		else if (at_word(reading, "-o") || at_word(reading, "-asmhdr"))
			name_option(reading, reading->word, FILE_OUTPUT);
		else if (at_word(reading, "-importcfg") ||
		         at_word(reading, "-symabis"))
			name_option(reading, reading->word, FILE_INPUT);
		else if (is_listed(reading->word, valued))
			next_word(reading);
	}
}
