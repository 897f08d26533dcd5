#ifndef PT_CLI_COMPLETIONS_H
#define PT_CLI_COMPLETIONS_H

/* Completion scripts, written from the tables of commands and options. */

#include "cli/command.h"

#include <stdio.h>

/* What can be offered for an option's value or a command's operands. */
enum offer {
	OFFER_NOTHING,
	OFFER_CHOICES, /* those that the option lists */
	OFFER_FILES,
	OFFER_PROGRAMS,
};

/* Goes by the word that stands for them in --help. */
enum offer offer_for(const char *placeholder);

/* Prints the choices with spaces between them. */
void print_choices(FILE *out, const struct option *option);

/* Each loop declares its variable, and leaves out what --help does. */
#define FOR_EACH_COMMAND(command)                                              \
	for (const struct command **each_ = commands, *command;                \
	     (command = *each_); each_++)                                      \
		if (command->summary)

#define FOR_EACH_OPTION(option, command)                                       \
	for (const struct option *option = (command)->options;                 \
	     option && option->name; option++)

void complete_bash(FILE *out);
void complete_zsh(FILE *out);
void complete_fish(FILE *out);

#endif
