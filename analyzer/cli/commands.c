#include "cli/command.h"

/* clang-format off */
/* In the order of --help. cli/NAME.c defines `command_NAME`. */
#define COMMANDS(X) \
	X(run) \
	X(watch) \
	X(report) \
	X(aggregate) \
	X(diff) \
	X(compare) \
	X(relink) \
	X(simulate) \
	X(export) \
	X(markers) \
	X(summary) \
	X(completions)
/* clang-format on */

#define DECLARE(name) extern const struct command command_##name;
#define LIST(name) &command_##name,

COMMANDS(DECLARE)

const struct command *commands[] = { COMMANDS(LIST) NULL };
