/* phasetrace diff: what changed between sets of runs, and a gate for CI. */

#include "base/text.h"
#include "cli/compare/comparing.h"

struct diff_settings {
	struct comparing common;
	const char *counter;
};

static const struct option options[] = {
	GATE_OPTIONS,
	FORMAT_OPTIONS,
	{ "top", 0, "N", option_positive, offsetof(struct comparing, top),
	  "show the N largest changes of each kind (default 10)" },
	{ "counter", 0, "NAME", option_text,
	  offsetof(struct diff_settings, counter),
	  "judge by this counter, or with `none` by wall time" },
	ROLE_OPTION(struct comparing, rules),
	{ 0 },
};

static bool ignores_counter(const struct diff_settings *settings)
{
	return text_equal(settings->counter, "none");
}

static int load_side(struct sides *sides, struct operands files,
                     const struct diff_settings *settings, struct error *err)
{
	struct load_request request =
		request_for(files, &settings->common.rules);
	struct side *side = sides_add(sides, *files.items);

	if (load_each(&request, side_refill(side), err) < 0)
		return -1;
	if (!has_runs(side))
		return fail(err, "%s holds no run", *files.items);
	side->name = side->metrics.runs.items[0].label ?: side->name;
	if (!settings->counter || ignores_counter(settings))
		return 0;
	return require_counter(*files.items, side->metrics.counter,
	                       settings->counter, err);
}

/* The files up to the next `vs`. */
static struct operands side_at(struct operands files, size_t at)
{
	size_t end = at;

	while (end < files.count && !text_equal(files.items[end], "vs"))
		end++;
	return (struct operands){ &files.items[at], end - at };
}

static bool has_sides(struct operands files)
{
	for (size_t at = 0; at <= files.count;
	     at += side_at(files, at).count + 1) {
		if (side_at(files, at).count == 0)
			return false;
	}
	return side_at(files, 0).count < files.count;
}

static int load_sides(struct sides *sides, struct operands files,
                      const struct diff_settings *settings, struct error *err)
{
	static const char *const defaults[] = { PREVIOUS_TRACE, DEFAULT_TRACE };

	if (files.count == 0 || files.count == 2) {
		const char *const *paths = files.count ? files.items : defaults;

		if (load_side(sides, (struct operands){ paths, 1 }, settings,
		              err) < 0)
			return -1;
		return load_side(sides, (struct operands){ paths + 1, 1 },
		                 settings, err);
	}
	if (!has_sides(files))
		return fail(err, "diff takes two files, BEFORE and AFTER, or "
		                 "more with `vs` between the sides");
	for (size_t at = 0; at < files.count;
	     at += side_at(files, at).count + 1) {
		if (load_side(sides, side_at(files, at), settings, err) < 0)
			return -1;
	}
	return 0;
}

/* One table needs one measure, so every side must have the counter. */
static bool share_counter(const struct sides *sides)
{
	FOR_EACH (side, &sides->list) {
		if (!text_equal(side->metrics.counter,
		                sides->list.items[0].metrics.counter))
			return false;
	}
	return true;
}

static int run_diff(void *data, struct operands files, struct error *err)
{
	const struct diff_settings *settings = data;
	struct sides sides = { 0 };
	int status = -1;

	if (comparing_check(&settings->common, err) == 0 &&
	    load_sides(&sides, files, settings, err) == 0) {
		struct diff_view view = {
			.sides = &sides,
			.layout = sides.list.count > 2 ? LAYOUT_TREND
			                               : LAYOUT_PAIR,
		};

		sides_compare(&sides,
		              ignores_counter(settings) ||
		                      !share_counter(&sides),
		              SIGNIFICANCE_LEVEL);
		status = comparing_finish(&settings->common, view, err);
	}
	sides_release(&sides);
	return status;
}

const struct command command_diff = {
	.name = "diff",
	.operands = "[BEFORE AFTER]",
	.summary = "compare sets of runs, and catch regressions",
	.details =
		"The defaults are " PREVIOUS_TRACE " and " DEFAULT_TRACE
		". Record each\nside with `phasetrace run --repeat 7`: one run "
		"cannot tell change from noise.\nFor several files a side, or "
		"more sides, write FILE... vs FILE... vs FILE...",
	.options = options,
	.defaults = &(struct diff_settings){ .common = { .top = 10,
	                                                 .gate.limit = -1 } },
	.settings_size = sizeof(struct diff_settings),
	.run = run_diff,
};
