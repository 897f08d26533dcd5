/* rustc, and the build scripts that cargo runs. */

#include "model/classify/syntax/syntax.h"

static const char *const valued_options[] = {
	"--edition",
	"--cfg",
	"--check-cfg",
	"--target",
	"--cap-lints",
	"--sysroot",
	"--error-format",
	"--json",
	"--color",
	"--remap-path-prefix",
	"-A",
	"-W",
	"-D",
	"-F",
	"-Z",
	NULL,
};

static const char *const queries[] = { "-V", "-vV",    "-Vv",       "--version",
	                               "-h", "--help", "--explain", NULL };

/* --print stops rustc, unless it is asked for one of these. */
static const char *const printed_by_compiling[] = { "link-args*",
	                                            "native-static-libs*",
	                                            NULL };

struct crate {
	const char *name;
	const char *dir;    /* of its outputs */
	const char *suffix; /* of their names */
	const char *output;
	bool library;
	bool shared;
	bool archive;
};

/* What follows the `=` of `name=path` or `native=directory`, or all of it. */
static const char *after_label(const char *value)
{
	const char *equals = strchr(value, '=');
	return equals ? equals + 1 : value;
}

static void read_crate_type(struct crate *crate, const char *type)
{
	if (strstr(type, "dylib") || strstr(type, "proc-macro"))
		crate->shared = true;
	else if (strstr(type, "staticlib"))
		crate->archive = true;
	else if (strstr(type, "lib"))
		crate->library = true;
}

static void read_option(struct reading *reading, struct crate *crate)
{
	const char *value;

	if ((value = option_value(reading, "--crate-name")))
		crate->name = value;
	else if ((value = option_value(reading, "--crate-type")))
		read_crate_type(crate, value);
	else if ((value = option_value(reading, "--out-dir")))
		crate->dir = value;
	else if ((value = option_value(reading, "-o")))
		crate->output = value;
	else if ((value = option_value(reading, "-C")) ||
	         (value = option_value(reading, "--codegen")))
		crate->suffix =
			text_after(value, "extra-filename=") ?: crate->suffix;
	else if ((value = option_value(reading, "--extern")))
		name_file(reading,
		          strchr(value, '=') ? after_label(value) : NULL,
		          FILE_INPUT);
	else if ((value = option_value(reading, "-L")))
		name_file(reading, after_label(value), FILE_LIBRARY_DIR);
	else if ((value = option_value(reading, "-l")))
		name_file(reading, after_label(value), FILE_LIBRARY);
	else if ((value = option_value(reading, "--print")))
		reading->line->query |= !is_listed(value, printed_by_compiling);
	else if (is_listed(reading->word, queries))
		reading->line->query = true;
	else if (at_word(reading, "--emit") ||
	         is_listed(reading->word, valued_options))
		next_word(reading);
}

static void name_product(struct reading *reading, const struct crate *crate,
                         const char *prefix, const char *extension,
                         enum file_use use)
{
	name_file(reading,
	          derive(reading, "%s/%s%s%s%s", crate->dir, prefix,
	                 crate->name, crate->suffix, extension),
	          use);
}

static void name_products(struct reading *reading, const struct crate *crate)
{
	if (crate->library)
		name_product(reading, crate, "lib", ".rlib", FILE_OUTPUT);
	if (crate->shared)
		name_product(reading, crate, "lib", ".so", FILE_OUTPUT);
	if (crate->archive)
		name_product(reading, crate, "lib", ".a", FILE_OUTPUT);
	if (!crate->library && !crate->shared && !crate->archive)
		name_product(reading, crate, "", "", FILE_OUTPUT);
	name_product(reading, crate, "lib", ".rmeta", FILE_OUTPUT);
	name_product(reading, crate, "", ".d", FILE_DEPENDENCIES);
}

/*
 * All build scripts have one crate name, but cargo gives each a directory named
 * PACKAGE-HASH, which ends at `end`.
 */
static const char *build_script_name(struct reading *reading, const char *dir,
                                     const char *end)
{
	const char *slash = memrchr(dir, '/', (size_t)(end - dir));
	const char *package = slash ? slash + 1 : dir;
	const char *dash = memrchr(package, '-', (size_t)(end - package));

	return dash ? derive(reading, "%.*s (build script)",
	                     (int)(dash - package), package)
	            : NULL;
}

void read_rustc(struct reading *reading)
{
	struct command_line *line = reading->line;
	struct crate crate = { .dir = ".", .suffix = "" };

	while (next_word(reading)) {
		if (at_option(reading))
			read_option(reading, &crate);
		else if (at_word(reading, "-") ||
		         text_ends(reading->word, ".rs"))
			name_file(reading, reading->word, FILE_SOURCE);
	}

	line->name = crate.name;
	if (crate.name && text_starts(crate.name, "build_script_"))
		line->name = build_script_name(reading, crate.dir,
		                               strchr(crate.dir, '\0'))
		                     ?: crate.name;
	/* The autocfg crate tests the compiler from build scripts. */
	if (crate.name && text_starts(crate.name, "autocfg_"))
		line->query = true;

	const char *source = command_line_first(line, FILE_SOURCE);
	if (source && !crate.name)
		crate.name =
			derive(reading, "%.*s", stem_length(path_name(source)),
		               path_name(source));
	if (crate.output)
		name_file(reading, crate.output, FILE_OUTPUT);
	else if (crate.name)
		name_products(reading, &crate);
}

void read_build_script(struct reading *reading)
{
	const char *path = reading->process->exe;
	const char *slash = path ? strrchr(path, '/') : NULL;

	if (slash)
		reading->line->name = build_script_name(reading, path, slash);
}
