#ifndef PT_CLI_COMPLETIONS_COMPLETIONS_H
#define PT_CLI_COMPLETIONS_COMPLETIONS_H

/* Completion scripts, written from the tables of commands and options. */

#include "cli/command.h"

#include <stdio.h>

/* What the shell completes for an option's value or a command's operands. */
enum completion {
	COMPLETE_NOTHING,
	COMPLETE_CHOICES, /* the values that the option lists */
	COMPLETE_FILES,
	COMPLETE_PROGRAMS,
};

/* Decides by the placeholder in --help, such as FILE or COMMAND. */
enum completion completion_for(const char *placeholder);

/* Prints the choices with spaces between them. */
void print_choices(FILE *out, const struct option *option);

void complete_bash(FILE *out);
void complete_zsh(FILE *out);
void complete_fish(FILE *out);

#endif
