#include "cli/command.h"

/* Weak: a command that is not linked in is left out of the list. */
#define COMMAND extern const struct command __attribute__((weak))

COMMAND command_run, command_report, command_aggregate, command_diff,
	command_simulate, command_export, command_markers, command_summary,
	command_completions;

const struct command *commands[10];

__attribute__((constructor)) static void list_commands(void)
{
	const struct command *all[] = {
		&command_run,     &command_report,   &command_aggregate,
		&command_diff,    &command_simulate, &command_export,
		&command_markers, &command_summary,  &command_completions,
	};
	size_t count = 0;

	for (size_t i = 0; i < COUNT_OF(all); i++) {
		if (all[i])
			commands[count++] = all[i];
	}
}
