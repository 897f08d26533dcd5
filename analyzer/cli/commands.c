#include "cli/command.h"

extern const struct command command_run, command_report, command_aggregate,
	command_diff, command_simulate, command_export, command_markers,
	command_summary, command_completions;

const struct command *commands[] = {
	&command_run,         &command_report,
	&command_aggregate,   &command_diff,
	&command_simulate,    &command_export,
	&command_markers,     &command_summary,
	&command_completions, NULL,
};
