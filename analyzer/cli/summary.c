/* The summary that the library asks for when a root exits. */

#include "cli/options.h"
#include "format/variables.h"
#include "load/load.h"
#include "model/classify/tools.h"
#include "output/report/report.h"

#include <string.h>
#include <unistd.h>

struct summary_settings {
	bool temporary;
};

static const struct option options[] = {
	{ &PT_SUMMARY_TEMPORARY[2], 0, NULL, option_flag,
	  offsetof(struct summary_settings, temporary),
	  "if FILE holds no build, remove it and print nothing" },
	{ 0 },
};

static bool is_build_tool(const struct process *process)
{
	enum role role = process->role;

	if (role == ROLE_PROBE) {
		const struct known_tool *tool =
			tool_find(process->tool, strlen(process->tool));
		role = tool ? tool->role : ROLE_OTHER;
	}
	return role != ROLE_OTHER && role != ROLE_SHELL;
}

/* With LD_PRELOAD exported, `ls` or `env ls` must not print a summary. */
static bool is_a_build(const struct run *run)
{
	FOR_EACH (process, &run->processes) {
		if (is_build_tool(process) ||
		    (process->parent != NONE && !process->in_place))
			return true;
	}
	return run->phases.count > 0 || run->gc_pauses.count > 0;
}

static int run_summary(void *data, struct operands files, struct error *err)
{
	const struct summary_settings *settings = data;
	struct load_request request = request_for(files, NULL);
	size_t runs;

	if (files.count != 1)
		return fail(err, PT_SUMMARY_COMMAND " takes one file");

	request.totals_suffice = true;

	struct run *run = load_merged(&request, &runs, err);
	if (!run)
		return -1;

	struct screen screen = screen_open(stdout);
	if (!settings->temporary || is_a_build(run))
		report_summary(&screen, run, runs, files.items[0]);
	else
		unlink(files.items[0]);
	run_free(run);
	return 0;
}

const struct command command_summary = {
	.name = PT_SUMMARY_COMMAND,
	.operands = "FILE",
	.options = options,
	.settings_size = sizeof(struct summary_settings),
	.run = run_summary,
};
