#include "output/report/report.h"
#include "base/text.h"
#include "cli/options.h"
#include "cli/run/summary.h"
#include "load/files.h"
#include "load/load.h"
#include "load/temporary_trace.h"
#include "output/report/code.h"
#include "output/report/phase_views.h"
#include "output/report/why.h"
#include "output/text/shell_word.h"

enum {
	/* Rows of a table on a terminal. A pipe gets them all. */
	TERMINAL_TOP = 30
};

struct report_settings {
	bool json;
	bool markdown;
	const char *by;
	bool all_headers;
	bool tree;
	bool passes;
	bool critical_path;
	bool memory;
	bool why;
	const char *chain;
	int64_t top; /* or 0 */
	struct role_rules rules;
};

static const struct option options[] = {
	{ "json", 0, NULL, option_flag, offsetof(struct report_settings, json),
	  "print everything as one JSON object" },
	{ "markdown", 0, NULL, option_flag,
	  offsetof(struct report_settings, markdown),
	  "print the first screen as Markdown, for a CI job's summary" },
	{ "by", 0, "role|tool|unit|dir|phase|thread|header|template|function",
	  option_text, offsetof(struct report_settings, by),
	  "print a table of totals" },
	{ "all-headers", 0, NULL, option_flag,
	  offsetof(struct report_settings, all_headers),
	  "with --by header, also rank what only system headers include" },
	{ "tree", 0, NULL, option_flag, offsetof(struct report_settings, tree),
	  "print each process under the one that started it" },
	{ "passes", 0, NULL, option_flag,
	  offsetof(struct report_settings, passes),
	  "list phases as they ended, like rustc -Z time-passes" },
	{ "critical-path", 0, NULL, option_flag,
	  offsetof(struct report_settings, critical_path),
	  "list the steps that bound the wall time" },
	{ "memory", 0, NULL, option_flag,
	  offsetof(struct report_settings, memory),
	  "show memory over time, and who held it at the peak" },
	{ "why", 0, NULL, option_flag, offsetof(struct report_settings, why),
	  "list the causes of a rebuild; needs run --files" },
	{ "chain", 0, "FILE", option_text,
	  offsetof(struct report_settings, chain),
	  "show the chain of steps from a cause to the output FILE" },
	{ "top", 0, "N", option_positive, offsetof(struct report_settings, top),
	  "show the N largest entries of each ranking" },
	ROLE_OPTION(struct report_settings, rules),
	{ 0 },
};

/* Views may be combined. An empty line separates them. */
struct report_views {
	struct screen screen;
	size_t printed;
};

static const struct screen *next_view(struct report_views *views)
{
	if (views->printed++ > 0)
		screen_newline(&views->screen);
	return &views->screen;
}

static void print_grouped(const struct screen *screen,
                          const struct analysis *analysis,
                          const struct report_settings *settings, size_t top)
{
	const char *by = settings->by;

	if (text_equal(by, "header"))
		print_by_header(screen, analysis, top, settings->all_headers);
	else if (text_equal(by, "template"))
		print_by_definition(screen, analysis, DEFINITION_TEMPLATE, top);
	else if (text_equal(by, "function"))
		print_by_definition(screen, analysis, DEFINITION_FUNCTION, top);
	else if (text_equal(by, "dir"))
		report_directories(screen, analysis, top);
	else if (text_equal(by, "phase"))
		print_by_phase(screen, analysis->run, top);
	else if (text_equal(by, "thread"))
		print_by_thread(screen, analysis->run, top);
	else if (text_equal(by, "role"))
		report_totals(screen, analysis, BY_ROLE, top);
	else
		report_totals(screen, analysis,
		              text_equal(by, "tool") ? BY_TOOL : BY_UNIT, top);
	report_footnotes(screen, analysis);
}

static void print_views(const struct report_settings *settings,
                        const struct analysis *analysis)
{
	struct screen screen = screen_open(stdout);
	struct report_views views = { .screen = screen_unbounded(&screen) };
	size_t top = (size_t)settings->top, list_top = top ?: SIZE_MAX;
	size_t table_top = top ?: screen.terminal ? TERMINAL_TOP : SIZE_MAX;

	if (settings->by)
		print_grouped(next_view(&views), analysis, settings, table_top);
	if (settings->tree)
		report_tree(next_view(&views), analysis, list_top);
	if (settings->passes)
		print_passes(next_view(&views), analysis->run);
	if (settings->critical_path)
		report_critical_path(next_view(&views), analysis, list_top);
	if (settings->memory)
		report_memory(next_view(&views), analysis, table_top);
	if (settings->why)
		report_why(next_view(&views), analysis, table_top);
	if (settings->chain)
		report_chains(next_view(&views), analysis, settings->chain);
	if (views.printed == 0)
		report_first_screen(&views.screen, analysis, top);
}

static bool is_about_code(const char *by)
{
	return text_equal(by, "unit") || text_equal(by, "header") ||
	       text_equal(by, "template") || text_equal(by, "function");
}

/* The graph of steps is costly, and some views can do without it. */
static struct analysis analyze_for(const struct report_settings *settings,
                                   const struct run *run, size_t runs)
{
	if ((settings->by || settings->tree || settings->passes) &&
	    !settings->json && !text_equal(settings->by, "dir") &&
	    !settings->critical_path && !settings->memory && !settings->why &&
	    !settings->chain) {
		struct analysis totals = analyze_totals(run, runs);

		if (is_about_code(settings->by))
			analysis_add_code(&totals);
		return totals;
	}

	return analyze(run, runs);
}

/* The library alone does not write the default trace, as a user may expect. */
static void mention_temporary_trace(void)
{
	struct buffer path = { 0 }, word = { 0 };

	if (find_temporary_trace(&path, file_named(DEFAULT_TRACE).written_ns)) {
		shell_word_add(&word, path.data);
		run_say("the latest trace from this directory was recorded by "
		        "the library alone. To see it: phasetrace report %s",
		        word.data);
	}
	buffer_release(&path);
	buffer_release(&word);
}

static bool names_a_view(const struct report_settings *settings)
{
	return settings->by || settings->tree || settings->passes ||
	       settings->critical_path || settings->memory || settings->why ||
	       settings->chain;
}

static int run_report(void *data, struct operands files, struct error *err)
{
	const struct report_settings *settings = data;
	struct load_request request = request_for(files, &settings->rules);
	size_t runs;

	if (settings->markdown && (settings->json || names_a_view(settings)))
		return fail(err, "--markdown prints only the first screen, so "
		                 "it takes no other view");
	request.totals_suffice = !settings->passes;
	if (files.count == 0)
		mention_temporary_trace();

	struct run *run = load_merged(&request, &runs, err);
	if (!run)
		return -1;

	struct analysis analysis = analyze_for(settings, run, runs);
	if (text_equal(settings->by, "dir"))
		analysis_add_directories(&analysis);
	if (settings->json)
		report_json(stdout, &analysis, settings->by, settings->why);
	else if (settings->markdown)
		report_markdown(stdout, &analysis, (size_t)settings->top);
	else
		print_views(settings, &analysis);
	analysis_release(&analysis);
	run_free(run);
	return 0;
}

const struct command command_report = {
	.name = "report",
	.operands = "[FILE...]",
	.summary = "show where a build's time and memory went",
	.details = "Each FILE is a trace or a compiler's own profile, or a "
		   "directory of them;\n"
		   "- is standard input. Several are merged. The default "
		   "is " DEFAULT_TRACE ".",
	.options = options,
	.settings_size = sizeof(struct report_settings),
	.run = run_report,
};
