#include "cli/completions/completions.h"

static const char preamble[] =
	"# Written by `phasetrace completions fish`.\n"
	"\n"
	"function __phasetrace_in\n"
	"    set -l words (commandline -opc)\n"
	"    test \"$words[2]\" = $argv[1]\n"
	"end\n"
	"\n"
	"# Prints the command to run, given the options before it.\n"
	"function __phasetrace_launched\n"
	"    set -l words (commandline -opc)\n"
	"    set -e words[1..2]\n"
	"    argparse -s $argv -- $words 2>/dev/null\n"
	"    and set -q argv[1]\n"
	"    and string escape -- $argv\n"
	"end\n"
	"\n"
	"complete -c phasetrace -f\n"
	"complete -c phasetrace -l help -d 'Print the help'\n"
	"complete -c phasetrace -n __fish_use_subcommand -l version"
	" -d 'Print the version'\n";

static const char *const actions[] = {
	[COMPLETE_NOTHING] = "",
	[COMPLETE_CHOICES] = "",
	[COMPLETE_FILES] = " -F",
	[COMPLETE_PROGRAMS] = " -a '(__fish_complete_command)'",
};

static void print_description(FILE *out, const char *text)
{
	fputs(" -d '", out);
	for (; *text; text++) {
		if (*text == '\'' || *text == '\\')
			fputc('\\', out);
		fputc(*text, out);
	}
	fputs("'\n", out);
}

static void begin_rule(FILE *out, const struct command *command)
{
	fprintf(out, "complete -c phasetrace -n '__phasetrace_in %s",
	        command->name);
	if (command->launches)
		fprintf(out, "; and not __phasetrace_%s >/dev/null",
		        command->name);
	fputc('\'', out);
}

static void print_option(FILE *out, const struct command *command,
                         const struct option *option)
{
	begin_rule(out, command);
	if (option->letter)
		fprintf(out, " -s %c", option->letter);
	fprintf(out, " -l %s", option->name);
	if (option->value) {
		enum completion completion = completion_for(option->value);

		fprintf(out, " -%c%s", completion == COMPLETE_FILES ? 'r' : 'x',
		        actions[completion]);
		if (completion == COMPLETE_CHOICES) {
			fputs(" -a '", out);
			print_choices(out, option);
			fputc('\'', out);
		}
	}
	print_description(out, option->help);
}

/* Completes the words after the options as a command line of their own. */
static void print_delegation(FILE *out, const struct command *command)
{
	const char *name = command->name;

	fprintf(out, "function __phasetrace_%s\n    __phasetrace_launched",
	        name);
	FOR_EACH_OPTION (option, command) {
		fputc(' ', out);
		if (option->letter)
			fprintf(out, "%c/", option->letter);
		fprintf(out, "%s%s", option->name, option->value ? "=" : "");
	}
	fprintf(out,
	        "\nend\n"
	        "complete -c phasetrace -n '__phasetrace_in %s; and "
	        "__phasetrace_%s >/dev/null' -a '(complete -C (string join \" "
	        "\" "
	        "-- (__phasetrace_%s) (commandline -ct)))'\n",
	        name, name, name);
}

void complete_fish(FILE *out)
{
	fputs(preamble, out);
	FOR_EACH_COMMAND (command) {
		fprintf(out,
		        "\ncomplete -c phasetrace -n __fish_use_subcommand -a "
		        "%s",
		        command->name);
		print_description(out, command->summary);
		if (command->launches)
			print_delegation(out, command);
		FOR_EACH_OPTION (option, command)
			print_option(out, command, option);
		begin_rule(out, command);
		fprintf(out, "%s\n",
		        actions[completion_for(command->operands)]);
	}
}
