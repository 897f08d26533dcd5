/* phasetrace diff: what changed between two sets of runs, and a gate for CI. */

#include "output/compare/diff.h"
#include "analysis/diff/run_work.h"
#include "base/text.h"
#include "cli/options.h"
#include "load/load.h"

enum {
	EXIT_REGRESSION = 1
};

struct diff_settings {
	bool json;
	bool markdown;
	int64_t top;
	double limit; /* negative without a gate */
	const char *counter;
	struct role_rules rules;
};

static const struct option options[] = {
	{ "fail-above", 0, "PERCENT", option_real,
	  offsetof(struct diff_settings, limit),
	  "exit 1 if slower by more than this, beyond noise" },
	{ "json", 0, NULL, option_flag, offsetof(struct diff_settings, json),
	  "print JSON" },
	{ "markdown", 0, NULL, option_flag,
	  offsetof(struct diff_settings, markdown),
	  "print Markdown, for a CI summary" },
	{ "top", 0, "N", option_positive, offsetof(struct diff_settings, top),
	  "show the N largest changes of each kind (default 10)" },
	{ "counter", 0, "NAME", option_text,
	  offsetof(struct diff_settings, counter),
	  "judge by this counter, or with `none` by wall time" },
	ROLE_OPTION(struct diff_settings, rules),
	{ 0 },
};

struct side_loader {
	struct metrics_table *metrics;
	struct run_work work;
};

static void take_run(struct run *run, void *context)
{
	struct side_loader *loader = context;

	metrics_add(loader->metrics, run);
	run_work_add(&loader->work, run);
	run_free(run);
}

static bool ignores_counter(const struct diff_settings *settings)
{
	return text_equal(settings->counter, "none");
}

static int load_metrics(struct metrics_table *metrics, struct operands files,
                        const struct diff_settings *settings, struct error *err)
{
	struct load_request request = request_for(files, &settings->rules);
	struct side_loader loader = { .metrics = metrics };

	if (load_each(&request, (struct run_sink){ take_run, &loader }, err) <
	    0)
		return -1;
	if (metrics->runs.count == 0)
		return fail(err, "%s holds no run", *files.items);
	if (settings->limit >= 0 &&
	    run_work_check(&loader.work, *files.items, err) < 0)
		return -1;
	if (!settings->counter || ignores_counter(settings))
		return 0;
	return require_counter(*files.items, metrics->counter,
	                       settings->counter, err);
}

static int check_side(const struct compared_side *side, struct error *err)
{
	const struct metrics_table *metrics = side->metrics;
	size_t succeeded = metrics->runs.count - side->failures;

	if (succeeded >= MIN_RUNS_TO_JUDGE)
		return 0;
	return fail(
		err,
		"too few runs for --fail-above: %s has %zu%s, and each side "
		"needs at least %d; record with `phasetrace run --repeat 7`",
		metrics->runs.items[0].source, succeeded,
		side->failures ? " that succeeded" : "", MIN_RUNS_TO_JUDGE);
}

static int check_gate(const struct comparison *comparison, struct error *err)
{
	if (check_side(&comparison->before, err) < 0 ||
	    check_side(&comparison->after, err) < 0)
		return -1;
	if (!headline_change(comparison)->measured)
		return fail(err, "--fail-above needs a total for each run, and "
		                 "these files have none");
	return 0;
}

static int print_comparison(const struct comparison *comparison,
                            const struct diff_settings *settings,
                            struct error *err)
{
	struct diff_view view = { comparison, (size_t)settings->top,
		                  settings->limit };
	struct screen screen = screen_open(stdout);

	if (settings->limit >= 0 && check_gate(comparison, err) < 0)
		return -1;
	screen = screen_unbounded(&screen);
	if (settings->json)
		write_diff_json(stdout, &view);
	else if (settings->markdown)
		write_diff_markdown(stdout, &view);
	else
		print_diff(&screen, &view);
	return is_regression(&view) ? EXIT_REGRESSION : 0;
}

static int split_sides(struct operands files, struct operands *before,
                       struct operands *after, struct error *err)
{
	static const char *const defaults[] = { PREVIOUS_TRACE, DEFAULT_TRACE };

	if (files.count == 0 || files.count == 2) {
		const char *const *paths = files.count ? files.items : defaults;

		*before = (struct operands){ &paths[0], 1 };
		*after = (struct operands){ &paths[1], 1 };
		return 0;
	}
	for (size_t at = 1; at + 1 < files.count; at++) {
		if (!text_equal(files.items[at], "vs"))
			continue;
		*before = (struct operands){ files.items, at };
		*after = (struct operands){ &files.items[at + 1],
			                    files.count - at - 1 };
		return 0;
	}
	return fail(err, "diff takes two files, BEFORE and AFTER, or more with "
	                 "`vs` between the sides");
}

static int run_diff(void *data, struct operands files, struct error *err)
{
	const struct diff_settings *settings = data;
	struct operands earlier = files, later = files;
	struct metrics_table before = { 0 }, after = { 0 };
	int status = -1;

	if (split_sides(files, &earlier, &later, err) < 0)
		return -1;
	if (settings->json && settings->markdown)
		return fail(err, "choose one of --json and --markdown");

	if (load_metrics(&before, earlier, settings, err) == 0 &&
	    load_metrics(&after, later, settings, err) == 0) {
		struct comparison comparison = compare_metrics(
			&before, &after, ignores_counter(settings));

		status = print_comparison(&comparison, settings, err);
		VECTOR_RELEASE(&comparison.rows);
	}
	metrics_release(&before);
	metrics_release(&after);
	return status;
}

const struct command command_diff = {
	.name = "diff",
	.operands = "[BEFORE AFTER]",
	.summary = "compare two sets of runs, and catch regressions",
	.details =
		"The defaults are " PREVIOUS_TRACE " and " DEFAULT_TRACE
		". Record each\nside with `phasetrace run --repeat 7`: one run "
		"cannot tell change from noise.\nTo give each side several "
		"files, "
		"write BEFORE... vs AFTER...",
	.options = options,
	.defaults = &(struct diff_settings){ .top = 10, .limit = -1 },
	.settings_size = sizeof(struct diff_settings),
	.run = run_diff,
};
