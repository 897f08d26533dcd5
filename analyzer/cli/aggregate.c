/* phasetrace aggregate: where repeated runs vary. */

#include "output/compare/aggregate.h"
#include "base/text.h"
#include "cli/options.h"
#include "load/load.h"

struct aggregate_settings {
	bool json;
	int64_t top;
	const char *counter;
	struct role_rules rules;
};

static const struct option options[] = {
	{ "json", 0, NULL, option_flag,
	  offsetof(struct aggregate_settings, json), "print JSON" },
	{ "top", 0, "N", option_positive,
	  offsetof(struct aggregate_settings, top),
	  "show N entries in each list (default 10)" },
	{ "counter", 0, "NAME", option_text,
	  offsetof(struct aggregate_settings, counter),
	  "work in the counter that `run --counter` recorded" },
	ROLE_OPTION(struct aggregate_settings, rules),
	{ 0 },
};

struct aggregate_loader {
	struct aggregate aggregate;
	const char *asked; /* the value of --counter, or NULL */
	struct error *err;
	bool failed;
};

/* Fails unless the run measures the same thing as the runs before it. */
static int check_counter(struct aggregate_loader *loader, const struct run *run)
{
	struct aggregate *aggregate = &loader->aggregate;
	const char *asked = loader->asked;
	/* A profile with a counter has no times, so it needs no --counter. */
	const char *counter = asked || !run->traced ? run->counter : NULL;

	if (asked &&
	    require_counter(run->source, run->counter, asked, loader->err) < 0)
		return -1;
	if (aggregate->metrics.runs.count == 0)
		aggregate->counter =
			pool_intern(&aggregate->metrics.strings, counter);
	if (!asked && !text_equal(counter, aggregate->counter))
		return fail(loader->err,
		            "%s measures %s, but the runs before it measure %s",
		            run->source, counter ? counter : "time",
		            aggregate->counter ? aggregate->counter : "time");
	return 0;
}

static void take_run(struct run *run, void *context)
{
	struct aggregate_loader *loader = context;

	if (!loader->failed)
		loader->failed = check_counter(loader, run) < 0;
	if (!loader->failed)
		aggregate_add(&loader->aggregate, run);
	run_free(run);
}

static int load_runs(struct aggregate_loader *loader,
                     const struct load_request *request)
{
	if (load_each(request, (struct run_sink){ take_run, loader },
	              loader->err) < 0 ||
	    loader->failed)
		return -1;
	if (loader->aggregate.metrics.runs.count == 0)
		return fail(loader->err, "%s holds no run", request->paths[0]);
	return 0;
}

static int run_aggregate(void *data, struct operands files, struct error *err)
{
	const struct aggregate_settings *settings = data;
	struct load_request request = request_for(files, &settings->rules);
	struct aggregate_loader loader = { .aggregate.top =
		                                   (size_t)settings->top,
		                           .asked = settings->counter,
		                           .err = err };

	int status = load_runs(&loader, &request);
	if (status == 0) {
		struct screen screen = screen_open(stdout);

		aggregate_finish(&loader.aggregate);
		if (settings->json)
			write_aggregate_json(stdout, &loader.aggregate);
		else
			print_aggregate(&screen, &loader.aggregate);
	}
	aggregate_release(&loader.aggregate);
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
	.defaults = &(struct aggregate_settings){ .top = 10 },
	.settings_size = sizeof(struct aggregate_settings),
	.run = run_aggregate,
};
