/* Linkers in the style of GNU ld, and archivers. */

#include "model/classify/syntax/syntax.h"

/* The word after these is neither a file of the build nor an option. */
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

/* These ask a question only when there is nothing to link. */
static const char *const verbose_options[] = { "-v", "-V", "--verbose",
	                                       "--print-*", NULL };

static bool read_file_option(struct reading *reading)
{
	return name_option(reading, "-l", FILE_LIBRARY) ||
	       name_option(reading, "--library", FILE_LIBRARY) ||
	       name_option(reading, "-L", FILE_LIBRARY_DIR) ||
	       name_option(reading, "--library-path", FILE_LIBRARY_DIR) ||
	       name_option(reading, "-T", FILE_INPUT) ||
	       name_option(reading, "--script", FILE_INPUT) ||
	       name_option(reading, "--version-script", FILE_INPUT) ||
	       name_option(reading, "--dependency-file", FILE_DEPENDENCIES);
}

void read_ld(struct reading *reading)
{
	struct command_line *line = reading->line;
	const char *output = reading->process->truncated ? NULL : "a.out";
	bool verbose = false;

	while (next_word(reading)) {
		const char *value;

		if (!at_option(reading))
			name_file(reading, reading->word, FILE_INPUT);
		else if (read_file_option(reading))
			continue;
		else if (is_listed(reading->word, valued_options))
			next_word(reading);
		else if (is_listed(reading->word, queries))
			line->query = true;
		else if (is_listed(reading->word, verbose_options))
			verbose = true;
		else if ((value = option_value(reading, "-o")) ||
		         (value = option_value(reading, "--output")))
			output = value;
	}
	if (verbose && !command_line_first(line, FILE_INPUT) &&
	    !command_line_first(line, FILE_LIBRARY))
		line->query = true;
	name_file(reading, output, FILE_OUTPUT);
}

static void read_archiver_option(struct reading *reading)
{
	if (at_word(reading, "--plugin") || at_word(reading, "--target"))
		next_word(reading);
	else if (is_listed(reading->word, queries))
		reading->line->query = true;
}

static bool next_archiver_operand(struct reading *reading)
{
	while (next_word(reading)) {
		if (!at_option(reading))
			return true;
		read_archiver_option(reading);
	}
	return false;
}

/* The operation is the first word but for long options, dashed or not. */
static const char *read_operation(struct reading *reading)
{
	while (next_word(reading)) {
		if (!text_starts(reading->word, "--"))
			return reading->word;
		read_archiver_option(reading);
	}
	return "";
}

void read_ar(struct reading *reading)
{
	const char *operation = read_operation(reading);

	if (!next_archiver_operand(reading)) {
		reading->line->query |= strpbrk(operation, "hV") != NULL;
		return;
	}
	/* These modifiers put a member or a count before the archive. */
	if (strpbrk(operation, "abiN") && !next_archiver_operand(reading))
		return;

	name_file(reading, reading->word,
	          strpbrk(operation, "tpx") ? FILE_INPUT : FILE_OUTPUT);
	while (next_archiver_operand(reading))
		name_file(reading, reading->word, FILE_INPUT);
}

void read_ranlib(struct reading *reading)
{
	while (next_archiver_operand(reading)) {
		name_file(reading, reading->word, FILE_INPUT);
		name_file(reading, reading->word, FILE_OUTPUT);
	}
}
