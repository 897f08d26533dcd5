/* gcc, clang and their kin: the drivers, the compilers proper, and as. */

#include "model/classify/syntax/syntax.h"

static const char *const source_extensions[] = {
	"c",   "cc",  "cpp", "cxx", "c++", "C",   "cp",  "CPP",  "i",   "ii",
	"s",   "S",   "sx",  "h",   "hh",  "hpp", "hxx", "cppm", "ixx", "m",
	"mm",  "mi",  "mii", "cu",  "hip", "cl",  "ll",  "f",    "F",   "for",
	"FOR", "ftn", "fpp", "f77", "f90", "F90", "f95", "F95",  "f03", "F03",
	"f08", "F08", "go",  "d",   "adb", "ads", "zig", NULL,
};

/* The word after these is neither a file of the build nor an option. */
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

struct request {
	const char *output;
	const char *language;  /* from -x */
	const char *extension; /* of the outputs that are not named */
	bool proper;           /* cc1 or clang -cc1, not a driver */
	bool lists_dependencies;
	bool shows_settings;
};

static void read_operand(struct reading *reading, const struct request *request)
{
	const char *path = reading->word;
	bool source = at_word(reading, "-") ||
	              is_listed(extension_of(path), source_extensions);

	/* -x covers what follows it, but lto-wrapper's inputs are objects. */
	if (request->language && !text_equal(request->language, "none"))
		source = !text_equal(request->language, "lto");
	/* f951 is given its source twice. */
	if (!request->proper ||
	    (source && !command_line_first(reading->line, FILE_SOURCE)))
		name_file(reading, path, source ? FILE_SOURCE : FILE_INPUT);
}

static void read_linker_word(struct reading *reading, const char *word)
{
	if (is_listed(word, linker_queries))
		reading->line->query = true;
	else if (text_starts(word, "-l"))
		name_file(reading, word + 2, FILE_LIBRARY);
	else if (*word != '-')
		name_file(reading, word, FILE_MENTIONED);
	else if (strchr(word, '='))
		name_file(reading, strchr(word, '=') + 1, FILE_MENTIONED);
}

static void read_linker_words(struct reading *reading, const char *words)
{
	while (*words) {
		size_t length = strcspn(words, ",");

		read_linker_word(reading, arena_string(&reading->line->derived,
		                                       words, length));
		words += length + (words[length] == ',');
	}
}

static bool read_stage(struct reading *reading, struct request *request)
{
	enum stage stage = STAGE_OBJECT;

	if (at_word(reading, "-E") || at_word(reading, "-M") ||
	    at_word(reading, "-MM"))
		stage = STAGE_PREPROCESS;
	else if (at_word(reading, "-S"))
		request->extension = "s";
	else if (at_word(reading, "-fsyntax-only"))
		request->extension = NULL;
	else if (!at_word(reading, "-c"))
		return false;
	reading->line->stage = MAX(reading->line->stage, stage);
	return true;
}

static bool read_file_option(struct reading *reading)
{
	return name_option(reading, "-l", FILE_LIBRARY) ||
	       name_option(reading, "-L", FILE_LIBRARY_DIR) ||
	       name_option(reading, "-T", FILE_INPUT) ||
	       name_option(reading, "-include", FILE_INPUT) ||
	       name_option(reading, "-include-pch", FILE_INPUT) ||
	       name_option(reading, "-imacros", FILE_INPUT) ||
	       name_option(reading, "-MF", FILE_DEPENDENCIES) ||
	       name_option(reading, "-dependency-file", FILE_DEPENDENCIES);
}

/* Most options of a real command define, include, warn or tune. */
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

static void read_option(struct reading *reading, struct request *request)
{
	const char *value;

	if (is_plain_setting(reading->word) || read_stage(reading, request) ||
	    read_file_option(reading))
		return;

	if ((value = option_value(reading, "-o")) ||
	    (value = option_value(reading, "--output"))) {
		request->output = value;
	} else if ((value = option_value(reading, "-x"))) {
		request->language = value;
	} else if ((value = text_after(reading->word, "-Wl,"))) {
		read_linker_words(reading, value);
	} else if ((value = option_value(reading, "-Xlinker"))) {
		read_linker_word(reading, value);
	} else if ((value = text_after(reading->word, "-Wp,-MD,")) ||
	           (value = text_after(reading->word, "-Wp,-MMD,"))) {
		name_file(reading, value, FILE_DEPENDENCIES);
	} else if (at_word(reading, "-MD") || at_word(reading, "-MMD")) {
		request->lists_dependencies = !request->proper;
		if (request->proper && next_word(reading))
			name_file(reading, reading->word, FILE_DEPENDENCIES);
	} else if (at_word(reading, "-dM") || at_word(reading, "-v")) {
		request->shows_settings = true;
	} else if (is_listed(reading->word, valued_options)) {
		next_word(reading);
	} else if (!request->proper && is_listed(reading->word, queries)) {
		reading->line->query = true;
	}
}

static void name_beside(struct reading *reading, const char *path,
                        const char *extension, enum file_use use)
{
	name_file(
		reading,
		derive(reading, "%.*s.%s", stem_length(path), path, extension),
		use);
}

static void name_outputs(struct reading *reading, const struct request *request)
{
	struct command_line *line = reading->line;

	if (request->output) {
		name_file(reading, request->output, FILE_OUTPUT);
	} else if (line->stage == STAGE_PREPROCESS) {
		name_file(reading, "-", FILE_OUTPUT);
	} else if (line->stage == STAGE_LINK) {
		name_file(reading, "a.out", FILE_OUTPUT);
	} else if (request->extension) {
		for (size_t i = 0, count = line->files.count; i < count; i++) {
			struct named_file file = line->files.items[i];

			if (file.use == FILE_SOURCE)
				name_beside(reading, path_name(file.path),
				            request->extension, FILE_OUTPUT);
		}
	}

	const char *output = command_line_first(line, FILE_OUTPUT);
	if (request->lists_dependencies && output &&
	    !command_line_first(line, FILE_DEPENDENCIES))
		name_beside(reading, output, "d", FILE_DEPENDENCIES);
}

/* A test of a flag or a listing of macros: it reads or keeps nothing. */
static bool works_on_nothing(const struct command_line *line,
                             const struct request *request)
{
	const char *source = command_line_first(line, FILE_SOURCE);

	if (text_equal(source, "-"))
		return text_equal(request->output, "/dev/null") ||
		       (line->stage == STAGE_PREPROCESS &&
		        request->shows_settings);
	if (source)
		return text_equal(source, "/dev/null");
	return !command_line_first(line, FILE_INPUT) &&
	       !command_line_first(line, FILE_LIBRARY) &&
	       !command_line_first(line, FILE_MENTIONED);
}

static void read_words(struct reading *reading, struct request *request)
{
	while (next_word(reading)) {
		if (at_option(reading))
			read_option(reading, request);
		else
			read_operand(reading, request);
	}
}

void read_cc(struct reading *reading)
{
	struct command_line *line = reading->line;
	struct request request = { .extension = "o" };
	bool is_cpp = text_equal(reading->process->tool, "cpp");

	if (is_cpp)
		line->stage = STAGE_PREPROCESS;
	read_words(reading, &request);
	if (is_cpp && line->files.count == 0)
		name_file(reading, "-", FILE_SOURCE);
	if (!reading->process->truncated && works_on_nothing(line, &request))
		line->query = true;
	name_outputs(reading, &request);
}

void read_cc1(struct reading *reading)
{
	struct request request = { .proper = true };

	reading->line->stage = STAGE_OBJECT;
	read_words(reading, &request);
	name_outputs(reading, &request);
}

void read_as(struct reading *reading)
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

	reading->line->stage = STAGE_OBJECT;
	while (next_word(reading)) {
		if (!at_option(reading))
			name_file(reading, reading->word, FILE_SOURCE);
		else if (is_listed(reading->word, valued))
			next_word(reading);
		else if (is_listed(reading->word, queries))
			reading->line->query = true;
		else if (!name_option(reading, "--MD", FILE_DEPENDENCIES) &&
		         !name_option(reading, "-MD", FILE_DEPENDENCIES))
			name_option(reading, "-o", FILE_OUTPUT);
	}
	if (!command_line_first(reading->line, FILE_SOURCE))
		name_file(reading, "-", FILE_SOURCE);
}
