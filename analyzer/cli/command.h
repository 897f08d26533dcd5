#ifndef PT_CLI_COMMAND_H
#define PT_CLI_COMMAND_H

/*
 * A subcommand is one file that defines a `struct command`, and one row in
 * commands.c. Parsing, --help and the shell completions all read its options.
 */

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum {
	EXIT_ERROR = 2,
	EXIT_LAUNCH_ERROR = 125,
};

#define DEFAULT_TRACE "phasetrace.data"
#define PREVIOUS_TRACE DEFAULT_TRACE ".old"

/* Stores an option's value, which is NULL for a flag. Returns 0 or -1. */
typedef int option_parser(void *field, const char *value, struct error *err);

struct option {
	const char *name; /* without the dashes */
	char letter;      /* or 0 */
	/*
	 * The value's name in --help, or NULL for a flag. `a|b` allows only
	 * those values.
	 */
	const char *value;
	option_parser *parse;
	size_t offset; /* of the field in the command's settings */
	const char *help;
};

struct operands {
	const char *const *items; /* ends with NULL */
	size_t count;
};

struct command {
	const char *name;
	const char *operands; /* for the usage line */
	const char *summary;  /* one line; NULL hides the command */
	const char *details;  /* more for --help, already wrapped; or NULL */
	void (*print_details)(FILE *out); /* for details that a table holds */
	const struct option *options;     /* ends with a zeroed one */
	/*
	 * Runs a program: options end at the first operand, and errors exit
	 * with 125.
	 */
	bool launches;

	/* The default settings. Options are stored in a copy. */
	const void *defaults;
	size_t settings_size;

	/* Returns the exit status, or -1 with `err` filled. */
	int (*run)(void *settings, struct operands operands, struct error *err);
};

/* Ends with NULL. */
extern const struct command *commands[];

/* Each loop declares its variable. Hidden commands are skipped. */
#define FOR_EACH_COMMAND(command)                                              \
	for (const struct command **each_ = commands, *command;                \
	     (command = *each_); each_++)                                      \
		if (command->summary)

#define FOR_EACH_OPTION(option, command)                                       \
	for (const struct option *option = (command)->options;                 \
	     option && option->name; option++)

#endif
