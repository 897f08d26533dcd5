#include "cli/completions/completions.h"

#include <string.h>

/* Escapes text for a single-quoted specification of zsh's _arguments. */
static void print_escaped(FILE *out, const char *text)
{
	for (; *text; text++) {
		if (*text == '\'')
			fputs("'\\'", out);
		else if (strchr("[]:\\", *text))
			fputc('\\', out);
		fputc(*text, out);
	}
}

static const char *const actions[] = {
	[COMPLETE_NOTHING] = " ",
	[COMPLETE_CHOICES] = " ",
	[COMPLETE_FILES] = "_files",
	[COMPLETE_PROGRAMS] = "_command_names -e",
};

static void print_value(FILE *out, const struct option *option)
{
	enum completion completion = completion_for(option->value);

	fputc(':', out);
	print_escaped(out, option->value);
	if (completion != COMPLETE_CHOICES) {
		fprintf(out, ":%s", actions[completion]);
		return;
	}
	fputs(":(", out);
	print_choices(out, option);
	fputc(')', out);
}

/* Any option may be given again. */
static void print_option(FILE *out, const struct option *option, bool by_letter)
{
	if (by_letter)
		fprintf(out, "\t\t\t'*-%c%s[", option->letter,
		        option->value ? "+" : "");
	else
		fprintf(out, "\t\t\t'*--%s%s[", option->name,
		        option->value ? "=" : "");
	print_escaped(out, option->help);
	fputc(']', out);
	if (option->value)
		print_value(out, option);
	fputs("' \\\n", out);
}

static void print_command(FILE *out, const struct command *command)
{
	fprintf(out, "\t%s)\n\t\t_arguments -s -S %s\\\n", command->name,
	        command->launches ? "-A '-*' " : "");
	FOR_EACH_OPTION (option, command) {
		print_option(out, option, false);
		if (option->letter)
			print_option(out, option, true);
	}
	fputs("\t\t\t'--help[print the help]' \\\n", out);
	if (command->launches)
		fputs("\t\t\t'*:::command:_normal'\n", out);
	else
		fprintf(out, "\t\t\t'*:argument:%s'\n",
		        actions[completion_for(command->operands)]);
	fputs("\t\t;;\n", out);
}

void complete_zsh(FILE *out)
{
	fputs("#compdef phasetrace\n"
	      "# Written by `phasetrace completions zsh`.\n\n"
	      "_phasetrace() {\n"
	      "\tlocal -a subcommands=(\n",
	      out);
	FOR_EACH_COMMAND (command) {
		fprintf(out, "\t\t'%s:", command->name);
		print_escaped(out, command->summary);
		fputs("'\n", out);
	}
	fputs("\t\t'--help:Print the help' '--version:Print the version'\n"
	      "\t)\n"
	      "\tif ((CURRENT == 2)); then\n"
	      "\t\t_describe command subcommands\n"
	      "\t\treturn\n"
	      "\tfi\n"
	      "\tshift words\n"
	      "\t((CURRENT--))\n"
	      "\tcase $words[1] in\n",
	      out);
	FOR_EACH_COMMAND (command)
		print_command(out, command);
	fputs("\tesac\n"
	      "}\n\n"
	      "# Loaded from fpath, or sourced.\n"
	      "if [[ $funcstack[1] == _phasetrace ]]; then\n"
	      "\t_phasetrace \"$@\"\n"
	      "else\n"
	      "\tcompdef _phasetrace phasetrace\n"
	      "fi\n",
	      out);
}
