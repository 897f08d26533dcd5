/* `phasetrace run`: its options, and its exit status. */

#include "base/text.h"
#include "cli/options.h"
#include "cli/run/record_tree.h"
#include "cli/run/summary.h"
#include "launch/counter.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* The same statuses as a shell's. */
enum {
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNAL_BASE = 128,
};

struct run_settings {
	const char *output;
	const char *label;
	bool quiet;
	int64_t repeat;
	int64_t warmup;
	const char *prepare;
	struct option_values markers;
	bool phases;
	int64_t granularity_ns;
	bool stacks;
	bool files;
	const char *counter;
	struct role_rules rules;
};

#define FIELD(name) offsetof(struct run_settings, name)

static const struct option options[] = {
	{ "output", 'o', "FILE", option_text, FIELD(output),
	  "write the trace to FILE, not " DEFAULT_TRACE },
	{ "quiet", 'q', NULL, option_flag, FIELD(quiet), "print no summary" },
	{ "label", 0, "TEXT", option_text, FIELD(label),
	  "name the run, for diff and the CSV" },
	{ "repeat", 0, "N", option_positive, FIELD(repeat),
	  "run the command N times, into one trace" },
	{ "warmup", 0, "N", option_count, FIELD(warmup),
	  "first run it N times without tracing" },
	{ "prepare", 0, "COMMAND", option_text, FIELD(prepare),
	  "run this shell command, untraced, before each run" },
	{ "phases", 0, NULL, option_flag, FIELD(phases),
	  "record the phases of known compilers and linkers" },
	{ "marker", 0, "PATTERN[=LABEL]", option_texts, FIELD(markers),
	  "time the functions that match PATTERN" },
	{ "granularity", 0, "MICROSECONDS", option_duration,
	  FIELD(granularity_ns), "sum shorter phases by name (default 500)" },
	{ "files", 0, NULL, option_flag, FIELD(files),
	  "record the files that each process reads and writes" },
	{ "stacks", 0, NULL, option_flag, FIELD(stacks),
	  "record the call stack at each spawn" },
	{ "counter", 0, "NAME", option_text, FIELD(counter),
	  "also count cpu, page-faults or instructions" },
	ROLE_OPTION(struct run_settings, rules),
	{ 0 },
};

static void set_markers(struct environment *environment,
                        const struct option_values *markers)
{
	struct buffer joined = { 0 };

	FOR_EACH (marker, &markers->list)
		buffer_format(&joined, "%s%s", joined.size ? "," : "", *marker);
	environment_set(environment, PT_MARKERS_VARIABLE, buffer_text(&joined));
	buffer_release(&joined);
}

/* Options win over the variables, which otherwise pass through. */
static int set_variables(struct environment *environment,
                         const struct run_settings *settings, struct error *err)
{
	char microseconds[24];

	if (settings->markers.list.count)
		set_markers(environment, &settings->markers);
	if (settings->phases)
		environment_set(environment, PT_PHASES_VARIABLE, "1");
	if (settings->files)
		environment_set(environment, PT_FILES_VARIABLE, "1");
	if (settings->stacks)
		environment_set(environment, PT_STACKS_VARIABLE, "1");
	if (known(settings->granularity_ns)) {
		snprintf(microseconds, sizeof microseconds, "%" PRId64,
		         settings->granularity_ns / MICROSECOND);
		environment_set(environment, PT_GRANULARITY_VARIABLE,
		                microseconds);
	}
	if (settings->counter)
		environment_set(environment, PT_COUNTER_VARIABLE,
		                settings->counter);

	const char *counter = environment_get(environment, PT_COUNTER_VARIABLE);
	return settings->counter || (counter && *counter)
	               ? counter_check(counter, err)
	               : 0;
}

static bool wants_summary(const struct run_settings *settings)
{
	return !settings->quiet &&
	       !text_equal(getenv(PT_SUMMARY_VARIABLE), "0");
}

/* That saves loading the trace twice. */
static bool summary_can_record_tree(const struct run_settings *settings)
{
	return settings->repeat == 1 && wants_summary(settings) &&
	       settings->rules.list.count == 0;
}

/* A staged trace is copied to its place before the summary. */
static void record_tree_if_staged(struct recording *recording)
{
	if (recording->staged)
		record_build_tree(recording);
}

static void deliver(struct series *series, const struct run_settings *settings)
{
	const struct destination *destination = series->recording.destination;
	struct error err;

	if (recording_deliver(&series->recording, &err) < 0)
		run_say("%s", err.message);
	if (wants_summary(settings))
		run_summarize(series, &settings->rules,
		              summary_can_record_tree(settings) &&
		                      !series->recording.staged);
	else if (destination->renumbered)
		run_say("another run is writing %s; this one is in %s",
		        destination->name, path_name(destination->path));
}

static void set_earlier_trace_aside(struct destination *destination)
{
	struct error err;
	int status = destination_set_aside(destination, &err);

	if (status < 0)
		run_say("%s", err.message);
	else if (status > 0)
		run_say("nothing was recorded; the earlier %s is now %s",
		        destination->name, path_name(destination->backup));
}

/* Does not return if the command died of a signal that can kill us too. */
static int exit_like_command(enum series_stage stage, struct outcome outcome)
{
	if (WIFSIGNALED(outcome.status)) {
		signals_die_of(WTERMSIG(outcome.status));
		return EXIT_SIGNAL_BASE + WTERMSIG(outcome.status);
	}
	if (stage == STAGE_PREPARE || outcome.own_error)
		return EXIT_LAUNCH_ERROR;
	if (outcome.start_error)
		return outcome.start_error == ENOENT ? EXIT_NOT_FOUND
		                                     : EXIT_CANNOT_RUN;
	return WEXITSTATUS(outcome.status);
}

static int launch(struct launcher *launcher,
                  const struct run_settings *settings, const char *const *argv,
                  struct error *err)
{
	bool shows_progress = settings->warmup + settings->repeat > 1 &&
	                      wants_summary(settings) && isatty(STDERR_FILENO);
	struct series_plan plan = {
		.argv = argv,
		.prepare = settings->prepare,
		.warmups = settings->warmup,
		.runs = settings->repeat,
		.announce = shows_progress ? run_announce : NULL,
		.after_run = summary_can_record_tree(settings)
		                     ? record_tree_if_staged
		                     : record_build_tree,
	};
	const char *output = text_equal(settings->output, "-")
	                             ? "/dev/stdout"
	                             : settings->output;
	struct destination destination;
	struct series series;

	launcher->label = settings->label;
	if (set_variables(&launcher->environment, settings, err) < 0 ||
	    destination_check(&destination, output ? output : DEFAULT_TRACE,
	                      !output, err) < 0 ||
	    series_run(&series, launcher, &plan, &destination, err) < 0)
		return -1;
	run_explain_ending(&series, &plan);
	if (series.recorded)
		deliver(&series, settings);
	else if (series.last_stage != STAGE_RUN)
		set_earlier_trace_aside(&destination);
	series_release(&series);
	signals_release(&launcher->signals);
	return exit_like_command(series.last_stage, series.last);
}

static int run(void *settings, struct operands operands, struct error *err)
{
	struct launcher launcher;

	if (operands.count == 0)
		return fail(
			err,
			"run needs a command, as in: phasetrace run -- make");
	if (launcher_open(&launcher, err) < 0)
		return -1;
	/* Write the summary at once, so that no daemon's output splits it. */
	setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
	int status = launch(&launcher, settings, operands.items, err);
	signals_release(&launcher.signals);
	environment_release(&launcher.environment);
	return status;
}

const struct command command_run = {
	.name = "run",
	.operands = "[--] COMMAND...",
	.summary = "run a build, record it and print a summary",
	.details = "The trace goes to " DEFAULT_TRACE
		   ", and the one before is kept as\n" PREVIOUS_TRACE
		   ". run ends as its command does, or with 125 for its own\n"
		   "failure, 126 if the command cannot be run and 127 if it is "
		   "not found.",
	.options = options,
	.launches = true,
	.defaults = &(const struct run_settings){ .repeat = 1,
	                                          .granularity_ns = UNKNOWN },
	.settings_size = sizeof(struct run_settings),
	.run = run,
};
