/* phasetrace compare: runs commands in turns, and says how they differ. */

#include "base/text.h"
#include "cli/compare/comparing.h"
#include "cli/compare/turns.h"

struct compare_settings {
	struct comparing common;
	int64_t repeat;
	int64_t warmup;
	struct option_values prepares;
	const char *prefix;
	bool quiet;
};

#define FIELD(name) offsetof(struct compare_settings, name)

static const struct option options[] = {
	{ "repeat", 0, "N", option_positive, FIELD(repeat),
	  "run each N times, not 10 to 50 as the noise requires" },
	{ "warmup", 0, "N", option_count, FIELD(warmup),
	  "first run each N times without tracing" },
	{ "prepare", 0, "COMMAND", option_texts, FIELD(prepares),
	  "run this before each run; or give one per COMMAND" },
	GATE_OPTIONS,
	FORMAT_OPTIONS,
	{ "top", 0, "N", option_positive, FIELD(common.top),
	  "show the N largest changes of each kind (default 3)" },
	{ "output", 'o', "PREFIX", option_text, FIELD(prefix),
	  "keep the traces in PREFIX.1.data, PREFIX.2.data, ..." },
	{ "quiet", 'q', NULL, option_flag, FIELD(quiet), "show no progress" },
	ROLE_OPTION(struct comparing, rules),
	{ 0 },
};

static int check_request(const struct compare_settings *settings,
                         struct operands lines, struct error *err)
{
	size_t prepares = settings->prepares.list.count;

	if (lines.count < 2)
		return fail(err, "compare needs two commands or more, as in: "
		                 "phasetrace compare 'make -B CC=gcc' "
		                 "'make -B CC=clang'");
	if (prepares > 1 && prepares != lines.count)
		return fail(err,
		            "give --prepare once, or once for each of the %zu "
		            "commands",
		            lines.count);
	if (settings->common.gate.limit >= 0 && settings->repeat > 0 &&
	    settings->repeat < MIN_RUNS_TO_JUDGE)
		return fail(
			err,
			"too few runs: --fail-above needs --repeat %d or more",
			MIN_RUNS_TO_JUDGE);
	return comparing_check(&settings->common, err);
}

static void add_commands(struct turns *turns, struct arena *arena,
                         const struct compare_settings *settings,
                         struct operands lines)
{
	typeof(settings->prepares.list) prepares = settings->prepares.list;

	for (size_t i = 0; i < lines.count; i++) {
		const char *argv[] = { "/bin/sh", "-c", lines.items[i], NULL };

		turns_add(turns, lines.items[i],
		          arena_copy(arena, argv, sizeof argv),
		          prepares.count ? prepares.items[i % prepares.count]
		                         : NULL,
		          pool_format(&turns->strings, "%s.%zu.data",
		                      settings->prefix, i + 1));
	}
}

static const char *describe_traces(struct turns *turns)
{
	struct buffer names = { 0 };

	FOR_EACH (turn, &turns->list) {
		const struct destination *destination = &turn->destination;

		buffer_format(&names, "%s%s", names.size ? ", " : "",
		              destination->renumbered ? destination->path
		                                      : destination->name);
	}

	const char *sentence =
		pool_format(&turns->strings, "Traces: %s", buffer_text(&names));
	buffer_release(&names);
	return sentence;
}

static int run_compare(void *data, struct operands lines, struct error *err)
{
	const struct compare_settings *settings = data;
	struct turns turns = {
		.warmups = settings->warmup,
		.rounds = settings->repeat,
		.gate = &settings->common.gate,
		.rules = &settings->common.rules,
		.quiet = settings->quiet,
	};
	struct arena arena = { 0 };

	if (check_request(settings, lines, err) < 0)
		return -1;
	add_commands(&turns, &arena, settings, lines);

	int status = turns_run(&turns, err);
	if (status == 0)
		status = comparing_finish(
			&settings->common,
			(struct diff_view){
				.sides = &turns.sides,
				.layout = LAYOUT_TURNS,
				.unsettled = turns.unsettled,
				.remark = describe_traces(&turns),
			},
			err);
	turns_finish(&turns);
	arena_release(&arena);
	return status;
}

const struct command command_compare = {
	.name = "compare",
	.operands = "COMMAND COMMAND...",
	.summary = "run commands in turns, and say how they differ",
	.details = "Each COMMAND is one string for sh, and is compared with "
		   "the first. What it\n"
		   "prints is shown only if it fails.",
	.options = options,
	.defaults = &(struct compare_settings){ .common = { .top = 3,
	                                                    .gate.limit = -1 },
	                                        .prefix = "phasetrace" },
	.settings_size = sizeof(struct compare_settings),
	.run = run_compare,
};
