#include "output/report/report.h"
#include "base/text.h"
#include "cli/options.h"
#include "load/hints.h"
#include "load/load.h"
#include "output/report/explanation.h"
#include "output/report/phase_views.h"

enum {
	/* Rows of a table on a terminal. A pipe gets them all. */
	TERMINAL_TOP = 30
};

struct settings {
	bool json;
	const char *by;
	bool tree;
	bool passes;
	bool critical_path;
	bool memory;
	int64_t top; /* or 0 */
	struct role_rules rules;
};

static const struct option options[] = {
	{ "json", 0, NULL, option_flag, offsetof(struct settings, json),
	  "print everything as one JSON object" },
	{ "by", 0, "role|tool|unit|phase|thread", option_text,
	  offsetof(struct settings, by), "print a table of totals" },
	{ "tree", 0, NULL, option_flag, offsetof(struct settings, tree),
	  "print each process under the one that started it" },
	{ "passes", 0, NULL, option_flag, offsetof(struct settings, passes),
	  "list phases as they ended, like rustc -Z time-passes" },
	{ "critical-path", 0, NULL, option_flag,
	  offsetof(struct settings, critical_path),
	  "list the steps that bound the wall time" },
	{ "memory", 0, NULL, option_flag, offsetof(struct settings, memory),
	  "show memory over time, and who held it at the peak" },
	{ "top", 0, "N", option_positive, offsetof(struct settings, top),
	  "show the N largest entries of each ranking" },
	ROLE_OPTION(struct settings, rules),
	{ 0 },
};

/* Views may be combined. Each starts a paragraph. */
struct views {
	struct screen screen;
	const struct settings *settings;
	size_t printed;
};

static const struct screen *next_view(struct views *views)
{
	if (views->printed++ > 0)
		screen_newline(&views->screen);
	return &views->screen;
}

static size_t top_or(const struct views *views, size_t rows)
{
	return views->settings->top ? (size_t)views->settings->top : rows;
}

static size_t table_top(const struct views *views)
{
	return top_or(views, views->screen.terminal ? TERMINAL_TOP : SIZE_MAX);
}

static void print_grouped(const struct screen *screen, const struct run *run,
                          const char *by, size_t top)
{
	if (text_equal(by, "phase"))
		print_by_phase(screen, run, top);
	else if (text_equal(by, "thread"))
		print_by_thread(screen, run, top);
	else if (text_equal(by, "role"))
		report_totals(screen, run, BY_ROLE, top);
	else
		report_totals(screen, run,
		              text_equal(by, "tool") ? BY_TOOL : BY_UNIT, top);
	report_footnotes(screen, run);
}

/* These need none of the costlier analyses. */
static void print_plain_views(struct views *views, const struct run *run)
{
	const struct settings *settings = views->settings;

	if (settings->by)
		print_grouped(next_view(views), run, settings->by,
		              table_top(views));
	if (settings->tree)
		report_tree(next_view(views), run, top_or(views, SIZE_MAX));
	if (settings->passes)
		print_passes(next_view(views), run);
}

static void print_explained(struct views *views, const struct run *run,
                            size_t runs)
{
	const struct settings *settings = views->settings;
	struct hints hints = hints_gather(run);
	struct report report = report_of(run, runs, &hints);

	hints_release(&hints);
	if (settings->json) {
		report_json(stdout, &report, text_equal(settings->by, "unit"));
	} else if (settings->critical_path || settings->memory) {
		if (settings->critical_path)
			print_path_view(next_view(views), run,
			                &report.explanation,
			                top_or(views, SIZE_MAX));
		if (settings->memory)
			print_memory_view(next_view(views), run,
			                  &report.explanation,
			                  table_top(views));
	} else {
		report_first_screen(&views->screen, &report,
		                    (size_t)settings->top);
	}
	report_release(&report);
}

static int run_report(void *data, struct operands files, struct error *err)
{
	static const char *const default_files[] = { DEFAULT_TRACE, NULL };
	const struct settings *settings = data;
	struct load_request request = {
		.paths = files.count ? files.items : default_files,
		.count = files.count ? files.count : 1,
		.rules = &settings->rules,
	};
	struct screen screen = screen_open(stdout);
	struct views views = { screen_unbounded(&screen), settings, 0 };
	size_t runs;

	struct run *run = load_merged(&request, &runs, err);
	if (!run)
		return -1;

	if (!settings->json)
		print_plain_views(&views, run);
	if (views.printed == 0 || settings->critical_path || settings->memory)
		print_explained(&views, run, runs);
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
	.settings_size = sizeof(struct settings),
	.run = run_report,
};
