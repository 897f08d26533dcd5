#include "analysis/graph/phase_steps.h"
#include "analysis/simulate/simulation.h"
#include "analysis/totals/memory_use.h"
#include "base/numbers.h"
#include "cli/options.h"
#include "load/load.h"
#include "output/report/prediction.h"

#include <string.h>

struct simulate_settings {
	bool json;
	int64_t jobs;  /* or 0 */
	int64_t cores; /* or 0 */
	int64_t memory_bytes;
	double speedups[ROLE_COUNT];
	struct role_rules rules;
};

static int option_speedup(void *field, const char *value, struct error *err)
{
	const char *equals = strchr(value, '=');
	double *speedups = field, factor;
	enum role role;
	char name[32];

	if (!equals)
		return fail(err, "'%s' is not of the form ROLE=FACTOR", value);
	snprintf(name, sizeof name, "%.*s", (int)(equals - value), value);
	if (option_role_name(&role, name, err) < 0)
		return -1;
	if (option_real(&factor, equals + 1, err) < 0 || factor <= 0)
		return fail(err, "'%s' is not a factor above 0", equals + 1);
	speedups[role] = factor;
	return 0;
}

static const struct option options[] = {
	{ "jobs", 'j', "N", option_positive,
	  offsetof(struct simulate_settings, jobs),
	  "run N jobs at once (default: as recorded)" },
	{ "speedup", 0, "ROLE=FACTOR", option_speedup,
	  offsetof(struct simulate_settings, speedups),
	  "make a role FACTOR times as fast; may be repeated" },
	{ "memory", 0, "SIZE", option_size,
	  offsetof(struct simulate_settings, memory_bytes),
	  "find the most jobs that fit SIZE, such as 16G" },
	{ "cores", 0, "N", option_positive,
	  offsetof(struct simulate_settings, cores),
	  "on a machine of N cores (default: as recorded)" },
	{ "json", 0, NULL, option_flag,
	  offsetof(struct simulate_settings, json), "print one JSON object" },
	ROLE_OPTION(struct simulate_settings, rules),
	{ 0 },
};

static int predict(struct what_if *what_if, struct error *err)
{
	struct prediction *prediction = &what_if->prediction;

	if (!known(what_if->memory_bytes)) {
		*prediction = simulate(what_if->workload, what_if->conditions);
		return 0;
	}

	*prediction = simulate_within(what_if->workload, what_if->conditions,
	                              what_if->memory_bytes);
	if (!known(prediction->peak_bytes))
		return fail(err, "%s: no memory use was recorded",
		            what_if->run->source);
	if (prediction->peak_bytes > what_if->memory_bytes)
		return fail(
			err,
			"%s: nothing fits %s, since even one job needs %s%s",
			what_if->run->source,
			human_size(what_if->memory_bytes).text,
			cut_short_by_kill(what_if->run) ? "more than " : "",
			human_size(prediction->peak_bytes).text);
	if (cut_short_by_kill(what_if->run))
		return fail(err,
		            "%s: cannot tell how many jobs %s allows, since a "
		            "step was killed before it reached its full size; "
		            "record a build that finishes",
		            what_if->run->source,
		            human_size(what_if->memory_bytes).text);
	return 0;
}

static int simulate_steps(const struct simulate_settings *settings,
                          const struct run *run, const struct step_graph *graph,
                          struct error *err)
{
	struct workload workload = workload_of(run, graph, settings->speedups);
	struct what_if what_if = {
		.run = run,
		.workload = &workload,
		.conditions.jobs = (uint32_t)settings->jobs,
		.conditions.cores =
			(double)settings->cores ?: run_usable_cores(run),
		.speedups = settings->speedups,
		.memory_bytes = settings->memory_bytes,
	};

	int status = predict(&what_if, err);
	if (status == 0 && settings->json) {
		write_prediction_json(stdout, &what_if);
	} else if (status == 0) {
		struct screen screen = screen_open(stdout);
		print_prediction(&screen, &what_if);
	}
	workload_release(&workload);
	return status;
}

static int run_simulate(void *data, struct operands files, struct error *err)
{
	const struct simulate_settings *settings = data;
	struct load_request request = request_for(files, &settings->rules);

	if (files.count > 1)
		return fail(err, "simulate takes one file, not %zu",
		            files.count);

	struct run *run = load_merged(&request, NULL, err);
	if (!run)
		return -1;

	if (run->processes.count == 0)
		add_phases_as_steps(run);

	struct step_graph graph = step_graph_of(run);

	int status = graph.steps > 0 && !run->unrelated
	                     ? simulate_steps(settings, run, &graph, err)
	                     : fail(err, "%s: %s", *request.paths,
	                            run->unrelated ? "holds the traces of "
	                                             "separate builds; give one"
	                                           : "has no processes or "
	                                             "timed phases to replay");
	step_graph_release(&graph);
	run_free(run);
	return status;
}

const struct command command_simulate = {
	.name = "simulate",
	.operands = "[FILE]",
	.summary =
		"predict a build with other jobs, faster tools or less memory",
	.details = "Replays the recorded steps, and says what it assumes.\n"
		   "With --memory and --jobs, it tries at most N jobs.",
	.options = options,
	.defaults =
		&(struct simulate_settings){
			.memory_bytes = UNKNOWN,
			.speedups = { [0 ... ROLE_COUNT - 1] = 1 } },
	.settings_size = sizeof(struct simulate_settings),
	.run = run_simulate,
};
