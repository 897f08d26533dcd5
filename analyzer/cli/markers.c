/*
 * phasetrace markers: lists the functions that --marker can hook. It loads the
 * markers module and asks it, so the list agrees with what a run would do.
 */

#include "base/buffer.h"
#include "base/pool.h"
#include "base/text.h"
#include "cli/options.h"
#include "format/listing.h"
#include "io/demangle.h"
#include "io/elf_libraries.h"
#include "launch/library.h"
#include "output/text/screen.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	MAX_UNHOOKABLE_SHOWN = 10
};

struct lister {
	pt_list_functions *list_functions;
	const char *pattern; /* or NULL */
	struct screen out, messages;
	size_t listed, unhookable;

	/* For the ELF file being listed. */
	struct pool symbols;
	VECTOR(struct pt_function) functions;
};

/* Returns the module's listing function, or NULL with `err` filled. */
static pt_list_functions *load_module(struct error *err)
{
	struct library library;
	struct buffer path = { 0 };

	if (library_load(&library, err) < 0)
		return NULL;
	buffer_add(&path, library.path,
	           (size_t)(path_name(library.path) - library.path));
	buffer_add_text(&path, PT_MODULE_FILE);

	void *module = dlopen(buffer_text(&path), RTLD_NOW | RTLD_LOCAL);
	buffer_release(&path);
	void *function = module ? dlsym(module, PT_LIST_SYMBOL) : NULL;
	if (!function)
		fail(err, "%s", dlerror());
	return function;
}

static bool is_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Searches the current directory, and then PATH. Free the result. */
static char *find_program(const char *name)
{
	const char *dirs =
		strchr(name, '/') || is_file(name) ? NULL : getenv("PATH");
	struct buffer path = { 0 };
	bool found = false;

	while (dirs && *dirs && !found) {
		size_t length = strcspn(dirs, ":");

		buffer_truncate(&path, 0);
		buffer_format(&path, "%.*s/%s", (int)length, dirs, name);
		found = length > 0 && is_file(path.data) &&
		        access(path.data, X_OK) == 0;
		dirs += length + (dirs[length] == ':');
	}

	char *resolved = realpath(found ? path.data : name, NULL);
	buffer_release(&path);
	return resolved;
}

static bool matches(const char *pattern, const char *name)
{
	return fnmatch(pattern, name, FNM_NOESCAPE) == 0;
}

/* A demangled name also matches without its parameters. */
static bool wants(const char *symbol, void *context)
{
	const char *pattern = ((const struct lister *)context)->pattern;

	if (!pattern || matches(pattern, symbol))
		return true;

	char *name = demangle(symbol);
	bool wanted = matches(pattern, name);
	name[strcspn(name, "(")] = '\0';
	wanted |= matches(pattern, name);
	free(name);
	return wanted;
}

static void keep(const struct pt_function *function, void *context)
{
	struct lister *lister = context;

	VECTOR_PUSH(&lister->functions, *function)->symbol =
		pool_intern(&lister->symbols, function->symbol);
}

static int rank(const struct pt_function *function)
{
	return !function->refusal ? 0 : function->by_plt ? 1 : 2;
}

/* Among functions with the same symbol, the easiest to hook comes first. */
static int by_symbol(const void *a, const void *b)
{
	const struct pt_function *first = a, *second = b;
	int order = strcmp(first->symbol, second->symbol);

	return order ? order : rank(first) - rank(second);
}

static void print_function(const struct screen *out,
                           const struct pt_function *function)
{
	char *name = demangle(function->symbol);

	screen_print(out, STYLE_PLAIN, "  %s", function->symbol);
	if (!text_equal(name, function->symbol))
		screen_print(out, STYLE_ACCENT, "  %s", name);
	if (function->refusal)
		screen_print(out, STYLE_FAINT,
		             "  (through the PLT only, as %s)",
		             function->refusal);
	screen_newline(out);
	free(name);
}

static void report_unhookable(struct lister *lister,
                              const struct pt_function *function)
{
	if (++lister->unhookable > MAX_UNHOOKABLE_SHOWN || !lister->pattern)
		return;
	fflush(lister->out.out);
	screen_print(&lister->messages, STYLE_WARNING,
	             "%s cannot be hooked: %s", function->symbol,
	             function->refusal);
	screen_newline(&lister->messages);
}

static void print_file(struct lister *lister, const char *path)
{
	size_t listed_before = lister->listed;
	const char *previous = NULL;

	VECTOR_SORT(&lister->functions, by_symbol);
	FOR_EACH (function, &lister->functions) {
		if (function->symbol == previous)
			continue;
		previous = function->symbol;
		if (function->refusal && !function->by_plt) {
			report_unhookable(lister, function);
			continue;
		}
		if (lister->listed++ == listed_before) {
			screen_print(&lister->out, STYLE_STRONG, "%s:", path);
			screen_newline(&lister->out);
		}
		print_function(&lister->out, function);
	}
}

/* Returns NULL, or the reason why nothing in the file can be hooked. */
static const char *list_file(struct lister *lister, const char *path)
{
	struct pt_listing listing = { wants, keep, lister };
	const char *problem = lister->list_functions(path, &listing);

	print_file(lister, path);
	VECTOR_RELEASE(&lister->functions);
	pool_release(&lister->symbols);
	return problem;
}

static void list_library(const char *path, void *context)
{
	struct lister *lister = context;
	const char *problem = list_file(lister, path);

	if (problem)
		screen_paragraph(&lister->messages, STYLE_WARNING,
		                 "Nothing in %s can be hooked: %s.", path,
		                 problem);
}

static void print_footer(const struct lister *lister)
{
	const struct screen *messages = &lister->messages;
	size_t shown = lister->pattern
	                       ? MIN(lister->unhookable, MAX_UNHOOKABLE_SHOWN)
	                       : 0;

	fflush(lister->out.out);
	if (lister->unhookable > shown)
		screen_paragraph(
			messages, STYLE_FAINT,
			"%zu more cannot be hooked. Name one to learn why.",
			lister->unhookable - shown);
	if (lister->listed + lister->unhookable == 0)
		screen_paragraph(
			messages, STYLE_PLAIN,
			"No function matches. Inlined and stripped ones "
			"have no symbol.");
}

static int run_markers(void *settings, struct operands operands,
                       struct error *err)
{
	struct lister lister = { .out = screen_open(stdout),
		                 .messages = screen_open(stderr) };

	(void)settings;
	if (operands.count < 1 || operands.count > 2)
		return fail(err,
		            "markers takes a program and at most one pattern");
	lister.pattern = operands.items[1];
	lister.list_functions = load_module(err);
	if (!lister.list_functions)
		return -1;

	char *program = find_program(operands.items[0]);
	if (!program)
		return fail_errno(err, "%s", operands.items[0]);

	const char *problem = list_file(&lister, program);
	if (problem) {
		fail(err, "%s: %s", program, problem);
	} else {
		elf_libraries_each(program, list_library, &lister);
		print_footer(&lister);
	}
	free(program);
	return problem ? -1 : 0;
}

const struct command command_markers = {
	.name = "markers",
	.operands = "PROGRAM [PATTERN]",
	.summary = "list the functions that --marker can time",
	.details = "Searches PROGRAM and the libraries that it starts with, "
		   "and runs none of\n"
		   "them. PATTERN is a glob for a symbol or its demangled "
		   "name. Give --marker\n"
		   "the symbol, which comes first on each line.",
	.run = run_markers,
};
