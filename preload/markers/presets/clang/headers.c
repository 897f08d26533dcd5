#include "markers/presets/clang/source.h"

#include "markers/base/host.h"
#include "markers/base/table.h"
#include "markers/presets/arguments.h"
#include "markers/presets/include_tree.h"
#include "markers/presets/preset.h"

#include <limits.h>
#include <string.h>

#define USES_MODULES "it was asked to use modules"

/* clang's PresumedLoc. A location of 0 is invalid. */
struct presumed_location {
	const char *file;
	uint32_t file_id, line, column, included_at;
};

static struct presumed_location (*locate)(const void *sources,
                                          uint32_t location,
                                          bool use_line_directives);

static const void *sources; /* the SourceManager */
static bool is_compiling, is_finished;

/* LLVM's profile has the slow headers. Callbacks do nothing once this fails. */
static struct part headers = {
	.what = "the fast headers and the #includes that a guard skipped",
};

/* The #include that the preprocessor is handling. */
static struct {
	enum {
		NO_DIRECTIVE,
		SEARCHING,
		ENTERING,
	} stage;
	uint32_t line;
	char path[PATH_MAX]; /* the last that the search tried */
} directive;

static struct table nodes; /* by FileID */
static unsigned open_files, open_instantiations;

bool clang_sources_are_known(void)
{
	return sources && !headers.has_failed;
}

struct source_line clang_source_line(uint32_t location)
{
	struct presumed_location place = locate(sources, location, true);

	return (struct source_line){ place.file, place.line };
}

/* With modules, clang runs more compilers inside this one. */
static void file_created(struct call *call)
{
	if (sources && sources != call_pointer(call, 0))
		part_fail(&headers, USES_MODULES);
	sources = call_pointer(call, 0);
}

static void directive_entered(struct call *call)
{
	if (headers.has_failed || !sources)
		return;

	struct presumed_location place =
		locate(sources, (uint32_t)call->arguments[1], false);
	if (table_get(&nodes, place.file_id) != include_current())
		part_fail(&headers, unknown_version);
	directive.stage = SEARCHING;
	directive.line = place.file && *place.file != '<' ? place.line : 0;
	*directive.path = '\0';
}

static void directive_left(struct call *call)
{
	(void)call;
	directive.stage = NO_DIRECTIVE;
}

/* The first argument is the address of the result. */
static void file_sought(struct call *call)
{
	size_t length = call->arguments[3];

	if (headers.has_failed || directive.stage != SEARCHING ||
	    length >= PATH_MAX)
		return;
	memcpy(directive.path, call_pointer(call, 2), length);
	directive.path[length] = '\0';
}

static void guard_checked(struct call *call)
{
	if (headers.has_failed || directive.stage != SEARCHING || !call->result)
		return;
	if (!*directive.path)
		part_fail(&headers, unknown_version);
	else if ((uint8_t)*call->result)
		directive.stage = ENTERING;
	else
		include_skip(directive.path, directive.line);
}

static void file_entered(struct call *call)
{
	if (headers.has_failed)
		return;
	open_files++;
	if (directive.stage != ENTERING)
		return;
	include_enter(directive.path, directive.line);
	table_put(&nodes, (uint32_t)call->arguments[1], include_current());
}

static void text_ended(struct call *call)
{
	bool has_location = strstr(call->hook->pattern, "SourceLocation");
	bool is_macro = (uint8_t)call->arguments[has_location ? 3 : 2];

	if (is_macro || headers.has_failed)
		return;
	open_files -= open_files > 0;
	include_leave();
}

/* After the last file, charges the header that asked for the function. */
static void instantiation_entered(struct call *call)
{
	if (headers.has_failed || !sources || open_instantiations++ > 0 ||
	    open_files > 0)
		return;

	struct presumed_location place =
		locate(sources, (uint32_t)call->arguments[1], false);
	if (place.file)
		include_charge(table_get(&nodes, place.file_id));
}

static void instantiation_left(struct call *call)
{
	(void)call;
	if (!headers.has_failed && sources && --open_instantiations == 0 &&
	    open_files == 0)
		include_charge(MAIN_FILE);
}

static void parser_entered(struct call *call)
{
	(void)call;
	is_compiling = true;
}

#define PREPROCESSOR "_ZN5clang12Preprocessor"

/* A version has one of the first two rows. */
static struct hook hooks[] = {
	{ .pattern = PREPROCESSOR "15HandleEndOfFileERNS_5TokenEb",
	  .enter = text_ended,
	  .entry_only = true },
	{ .pattern = PREPROCESSOR
	  "15HandleEndOfFileERNS_5TokenENS_14SourceLocationEb",
	  .enter = text_ended,
	  .entry_only = true },
	{ .pattern = PREPROCESSOR "15EnterSourceFileENS_6FileIDE*",
	  .enter = file_entered,
	  .entry_only = true },
	{ .pattern = PREPROCESSOR
	  "27HandleHeaderIncludeOrImportENS_14SourceLocationE*",
	  .enter = directive_entered,
	  .leave = directive_left },
	{ .pattern = "_ZN5clang11FileManager10getFileRefEN4llvm9StringRefE*",
	  .enter = file_sought,
	  .entry_only = true },
	{ .pattern = "_ZN5clang12HeaderSearch22ShouldEnterIncludeFileE*",
	  .leave = guard_checked },
	{ .pattern = "_ZN5clang13SourceManager12createFileIDE*",
	  .enter = file_created,
	  .entry_only = true },
	{ .pattern = "_ZN5clang4Sema29InstantiateFunctionDefinitionENS_"
	             "14SourceLocationE*",
	  .enter = instantiation_entered,
	  .leave = instantiation_left },
	{ .pattern = "_ZN5clang8ParseASTERNS_4SemaEbb",
	  .enter = parser_entered,
	  .entry_only = true },
	{ 0 },
};

/* Only a process's first compile is recorded. */
bool clang_headers_start(const char *object)
{
	if (is_finished)
		return false;
	includes_start(&headers);
	headers.hooks = hooks;
	/* The search for a header would then also look up module maps. */
	if (arguments_match(host->argv, "-fmodules") ||
	    arguments_match(host->argv, "-f*module-map*"))
		part_fail(&headers, USES_MODULES);
	locate = part_find(&headers, object,
	                   "_ZNK5clang13SourceManager14getPresumedLocENS_"
	                   "14SourceLocationEb");
	return parts_start(object, &headers, 1);
}

/* With -E, the headers are read but not compiled. */
void clang_headers_finish(void)
{
	if (is_compiling && !is_finished)
		includes_write();
	is_finished = true;
}
