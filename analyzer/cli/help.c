#include "cli/help.h"

enum {
	HELP_COLUMN = 28
};

void help_overview(FILE *out)
{
	fputs("usage: phasetrace COMMAND [OPTION...] [ARGUMENT...]\n"
	      "\n"
	      "Shows where a build's time and memory went. Start with:\n"
	      "  phasetrace run -- make -j8\n"
	      "\n"
	      "Commands:\n",
	      out);
	FOR_EACH_COMMAND (command)
		fprintf(out, "  %-12s%s\n", command->name, command->summary);
	fputs("\n"
	      "'phasetrace COMMAND --help' lists a command's options, and\n"
	      "'phasetrace --version' prints the version.\n",
	      out);
}

static void print_option(FILE *out, const struct option *option)
{
	int width = option->letter ? fprintf(out, "  -%c, ", option->letter)
	                           : fprintf(out, "      ");

	width += fprintf(out, "--%s", option->name);
	if (option->value)
		width += fprintf(out, " %s", option->value);
	if (width > HELP_COLUMN - 2) {
		fputc('\n', out);
		width = 0;
	}
	fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", option->help);
}

void help_command(FILE *out, const struct command *command)
{
	static const struct option help = {
		.name = "help",
		.letter = 'h',
		.help = "print this help",
	};

	fprintf(out, "usage: phasetrace %s [OPTION...] %s\n\n", command->name,
	        command->operands);
	if (command->summary)
		fprintf(out, "%s.\n\n", command->summary);
	if (command->details)
		fprintf(out, "%s\n\n", command->details);
	if (command->print_details) {
		command->print_details(out);
		fputc('\n', out);
	}

	fputs("Options:\n", out);
	FOR_EACH_OPTION (option, command)
		print_option(out, option);
	print_option(out, &help);
}
