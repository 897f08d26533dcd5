/* rustc, and the build scripts that cargo runs. */

#include "base/path.h"
#include "model/classify/syntax/syntax.h"
#include "model/classify/temporary.h"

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

/* --print is a query, except with these values, which compile too. */
static const char *const printed_by_compiling[] = { "link-args*",
	                                            "native-static-libs*",
	                                            NULL };

struct rustc_options {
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

static void parse_crate_type(struct rustc_options *crate, const char *type)
{
	if (strstr(type, "dylib") || strstr(type, "proc-macro"))
		crate->shared = true;
	else if (strstr(type, "staticlib"))
		crate->archive = true;
	else if (strstr(type, "lib"))
		crate->library = true;
}

static void parse_option(struct arg_parser *parser, struct rustc_options *crate)
{
	const char *value;

	if ((value = option_value(parser, "--crate-name")))
		crate->name = value;
	else if ((value = option_value(parser, "--crate-type")))
		parse_crate_type(crate, value);
	else if ((value = option_value(parser, "--out-dir")))
		crate->dir = value;
	else if ((value = option_value(parser, "-o")))
		crate->output = value;
	else if ((value = option_value(parser, "-C")) ||
	         (value = option_value(parser, "--codegen")))
		crate->suffix =
			text_after(value, "extra-filename=") ?: crate->suffix;
	else if ((value = option_value(parser, "--extern")))
		add_file(parser, strchr(value, '=') ? after_label(value) : NULL,
		         FILE_INPUT);
	else if ((value = option_value(parser, "-L")))
		add_file(parser, after_label(value), FILE_LIBRARY_DIR);
	else if ((value = option_value(parser, "-l")))
		add_file(parser, after_label(value), FILE_LIBRARY);
	else if ((value = option_value(parser, "--print")))
		parser->line->query |= !is_listed(value, printed_by_compiling);
	else if (is_listed(parser->word, queries))
		parser->line->query = true;
	else if (at_word(parser, "--emit") ||
	         is_listed(parser->word, valued_options))
		next_word(parser);
}

static void add_product(struct arg_parser *parser,
                        const struct rustc_options *crate, const char *prefix,
                        const char *extension, enum file_use use)
{
	add_file(parser,
	         format_text(parser, "%s/%s%s%s%s", crate->dir, prefix,
	                     crate->name, crate->suffix, extension),
	         use);
}

static void add_products(struct arg_parser *parser,
                         const struct rustc_options *crate)
{
	if (crate->library)
		add_product(parser, crate, "lib", ".rlib", FILE_OUTPUT);
	if (crate->shared)
		add_product(parser, crate, "lib", ".so", FILE_OUTPUT);
	if (crate->archive)
		add_product(parser, crate, "lib", ".a", FILE_OUTPUT);
	if (!crate->library && !crate->shared && !crate->archive)
		add_product(parser, crate, "", "", FILE_OUTPUT);
	add_product(parser, crate, "lib", ".rmeta", FILE_OUTPUT);
	add_product(parser, crate, "", ".d", FILE_DEPENDENCIES);
}

static const char *component_before(const char *path, const char *end)
{
	const char *slash = memrchr(path, '/', (size_t)(end - path));

	return slash ? slash + 1 : path;
}

/*
 * Every build script has the same crate name, so we name it after its
 * directory, whose path ends at `end`. Cargo calls that PACKAGE-HASH, or in its
 * newer layout PACKAGE/HASH/out.
 */
static const char *build_script_name(struct arg_parser *parser, const char *dir,
                                     const char *end)
{
	const char *last = component_before(dir, end);
	const char *hash = hashed_dir_in(dir, end);

	end = hash ? hash - 1 : memrchr(last, '-', (size_t)(end - last));
	if (!end)
		return NULL;

	const char *package = component_before(dir, end);
	return format_text(parser, "%.*s (build script)", (int)(end - package),
	                   package);
}

/* Cargo keeps a package's sources in these directories, or else at its top. */
size_t package_length(const char *source)
{
	static const char *const dirs[] = { "src/*", "tests/*", "examples/*",
		                            "benches/*", NULL };
	size_t dir_length = (size_t)(path_name(source) - source);

	for (size_t at = dir_length; at-- > 0;) {
		if ((at == 0 || source[at - 1] == '/') &&
		    is_listed(source + at, dirs))
			return at;
	}
	return dir_length;
}

/* Cargo compiles a package from outside the workspace in its own directory. */
static const char *package_dir(struct arg_parser *parser, const char *source)
{
	if (*source == '/' && path_below(source, parser->process->cwd))
		return ".";
	return format_text(parser, "%.*s.", (int)package_length(source),
	                   source);
}

void parse_rustc(struct arg_parser *parser)
{
	struct command_line *line = parser->line;
	struct rustc_options crate = { .dir = ".", .suffix = "" };

	while (next_word(parser)) {
		if (at_option(parser))
			parse_option(parser, &crate);
		else if (at_word(parser, "-") || text_ends(parser->word, ".rs"))
			add_file(parser, parser->word, FILE_SOURCE);
	}

	line->name = crate.name;
	if (crate.name && text_starts(crate.name, "build_script_"))
		line->name = build_script_name(parser, crate.dir,
		                               strchr(crate.dir, '\0'))
		                     ?: crate.name;
	/* The autocfg crate tests the compiler from build scripts. */
	if (crate.name && text_starts(crate.name, "autocfg_"))
		line->query = true;

	const char *source = command_line_first(line, FILE_SOURCE);
	if (source && crate.name)
		line->package = package_dir(parser, source);
	if (source && !crate.name)
		crate.name = format_text(parser, "%.*s",
		                         stem_length(path_name(source)),
		                         path_name(source));
	if (crate.output)
		add_file(parser, crate.output, FILE_OUTPUT);
	else if (crate.name)
		add_products(parser, &crate);
}

void parse_build_script(struct arg_parser *parser)
{
	const char *path = parser->process->exe;
	const char *slash = path ? strrchr(path, '/') : NULL;

	if (slash)
		parser->line->name = build_script_name(parser, path, slash);
	parser->line->package = ".";
}
