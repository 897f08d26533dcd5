/* phasetrace aggregate: where repeated runs vary. */

#include "output/compare/aggregate.h"
#include "base/text.h"
#include "cli/options.h"
#include "load/load.h"

struct settings {
	bool json;
	int64_t top;
	const char *counter;
	struct role_rules rules;
};

static const struct option options[] = {
	{ "json", 0, NULL, option_flag, offsetof(struct settings, json),
	  "print JSON" },
	{ "top", 0, "N", option_positive, offsetof(struct settings, top),
	  "show N entries in each list (default 10)" },
	{ "counter", 0, "NAME", option_text, offsetof(struct settings, counter),
	  "work in the counter that `run --counter` recorded" },
	ROLE_OPTION(struct settings, rules),
	{ 0 },
};

struct gathering {
	struct aggregate aggregate;
	const char *asked; /* the counter, or NULL */
	struct error *err;
	bool failed;
};

/* The counter of a profile that has no times. */
static const char *only_counter(const struct run *run)
{
	return run->traced ? NULL : run->counter;
}

static int check_unit(struct gathering *gathering, const struct run *run)
{
	struct aggregate *aggregate = &gathering->aggregate;
	const char *asked = gathering->asked;
	const char *counter = asked ? run->counter : only_counter(run);

	if (asked && require_counter(run->source, run->counter, asked,
	                             gathering->err) < 0)
		return -1;
	if (aggregate->metrics.runs.count == 0)
		aggregate->counter =
			pool_intern(&aggregate->metrics.strings, counter);
	if (!asked && !text_equal(counter, aggregate->counter))
		return fail(gathering->err,
		            "%s measures %s, but the runs before it measure %s",
		            run->source, counter ? counter : "time",
		            aggregate->counter ? aggregate->counter : "time");
	return 0;
}

static void take_run(struct run *run, void *context)
{
	struct gathering *gathering = context;

	if (!gathering->failed)
		gathering->failed = check_unit(gathering, run) < 0;
	if (!gathering->failed)
		aggregate_add(&gathering->aggregate, run);
	run_free(run);
}

static int gather_runs(struct gathering *gathering,
                       const struct load_request *request)
{
	if (load_each(request, (struct run_sink){ take_run, gathering },
	              gathering->err) < 0 ||
	    gathering->failed)
		return -1;
	if (gathering->aggregate.metrics.runs.count == 0)
		return fail(gathering->err, "%s holds no run",
		            request->paths[0]);
	return 0;
}

static int run_aggregate(void *data, struct operands files, struct error *err)
{
	static const char *const default_files[] = { DEFAULT_TRACE, NULL };
	const struct settings *settings = data;
	struct load_request request = {
		.paths = files.count ? files.items : default_files,
		.count = files.count ? files.count : 1,
		.rules = &settings->rules,
	};
	struct gathering gathering = { .aggregate.top = (size_t)settings->top,
		                       .asked = settings->counter,
		                       .err = err };

	int status = gather_runs(&gathering, &request);
	if (status == 0) {
		struct screen screen = screen_open(stdout);

		aggregate_finish(&gathering.aggregate);
		if (settings->json)
			write_aggregate_json(stdout, &gathering.aggregate);
		else
			print_aggregate(&screen, &gathering.aggregate);
	}
	aggregate_release(&gathering.aggregate);
	return status;
}

const struct command command_aggregate = {
	.name = "aggregate",
	.operands = "[FILE...]",
	.summary = "show where repeated runs of a build vary",
	.details =
		"Each FILE is a trace of one run or many, or a compiler's own "
		"profile.\nThe default is " DEFAULT_TRACE ".",
	.options = options,
	.defaults = &(struct settings){ .top = 10 },
	.settings_size = sizeof(struct settings),
	.run = run_aggregate,
};
