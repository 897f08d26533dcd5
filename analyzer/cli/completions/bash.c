#include "cli/completions/completions.h"

/* The script uses the bash-completion package if it is installed. */
static const char driver[] =
	"_phasetrace_offer() {\n"
	"\tcase $1 in\n"
	"\tfiles)\n"
	"\t\tcompopt -o filenames 2>/dev/null\n"
	"\t\tmapfile -t COMPREPLY < <(compgen -f -- \"$2\")\n"
	"\t\t;;\n"
	"\tprograms) mapfile -t COMPREPLY < <(compgen -c -- \"$2\") ;;\n"
	"\t*) mapfile -t COMPREPLY < <(compgen -W \"$1\" -- \"$2\") ;;\n"
	"\tesac\n"
	"}\n"
	"\n"
	"_phasetrace() {\n"
	"\tlocal current=${COMP_WORDS[COMP_CWORD]} options operands launches\n"
	"\tlocal offer option at\n"
	"\tCOMPREPLY=()\n"
	"\tif ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then\n"
	"\t\t_phasetrace_offer \"$(_phasetrace_commands)\" \"$current\"\n"
	"\t\treturn\n"
	"\tfi\n"
	"\t_phasetrace_command \"${COMP_WORDS[1]}\" || return 0\n"
	"\n"
	"\tfor ((at = 2; at < COMP_CWORD; at++)); do\n"
	"\t\toption=${COMP_WORDS[at]}\n"
	"\t\tif _phasetrace_value \"${COMP_WORDS[1]} $option\"; then\n"
	"\t\t\t# bash makes a word of each '='.\n"
	"\t\t\t[[ ${COMP_WORDS[at + 1]} == = ]] && ((at++))\n"
	"\t\t\tif ((++at >= COMP_CWORD)); then\n"
	"\t\t\t\t_phasetrace_offer \"$offer\" \"${current#=}\"\n"
	"\t\t\t\treturn\n"
	"\t\t\tfi\n"
	"\t\t\twhile [[ ${COMP_WORDS[at + 1]-} == = ]]; do ((at += 2)); done\n"
	"\t\t\t((at < COMP_CWORD)) || return 0\n"
	"\t\telif [[ $option == -- || ($launches && $option != -*) ]]; then\n"
	"\t\t\t[[ $option == -- ]] && ((at++))\n"
	"\t\t\toptions=\n"
	"\t\t\tbreak\n"
	"\t\tfi\n"
	"\tdone\n"
	"\n"
	"\tif [[ $options && $current == -* ]]; then\n"
	"\t\t_phasetrace_offer \"$options\" \"$current\"\n"
	"\telif [[ ! $launches ]] || ((at == COMP_CWORD)); then\n"
	"\t\t_phasetrace_offer \"$operands\" \"$current\"\n"
	"\telif declare -F _command_offset >/dev/null; then\n"
	"\t\t_command_offset \"$at\"\n"
	"\telse\n"
	"\t\t_phasetrace_offer files \"$current\"\n"
	"\tfi\n"
	"}\n"
	"\n"
	"complete -F _phasetrace phasetrace\n";

static const char *const actions[] = {
	[COMPLETE_NOTHING] = "",
	[COMPLETE_CHOICES] = "",
	[COMPLETE_FILES] = "files",
	[COMPLETE_PROGRAMS] = "programs",
};

static void print_command(FILE *out, const struct command *command)
{
	fprintf(out, "\t%s) operands='%s' launches='%s' options='",
	        command->name, actions[completion_for(command->operands)],
	        command->launches ? "yes" : "");
	FOR_EACH_OPTION (option, command) {
		fprintf(out, "--%s ", option->name);
		if (option->letter)
			fprintf(out, "-%c ", option->letter);
	}
	fputs("--help' ;;\n", out);
}

static void print_values(FILE *out, const struct command *command)
{
	FOR_EACH_OPTION (option, command) {
		if (!option->value)
			continue;

		enum completion completion = completion_for(option->value);
		fprintf(out, "\t'%s --%s'", command->name, option->name);
		if (option->letter)
			fprintf(out, " | '%s -%c'", command->name,
			        option->letter);
		fprintf(out, ") offer='%s", actions[completion]);
		if (completion == COMPLETE_CHOICES)
			print_choices(out, option);
		fputs("' ;;\n", out);
	}
}

void complete_bash(FILE *out)
{
	static const char end_of_case[] = "\t*) return 1 ;;\n\tesac\n}\n\n";

	fputs("# Written by `phasetrace completions bash`.\n\n"
	      "_phasetrace_commands() {\n\techo",
	      out);
	FOR_EACH_COMMAND (command)
		fprintf(out, " %s", command->name);
	fputs(" --help --version\n}\n\n", out);

	fputs("_phasetrace_command() {\n\tcase $1 in\n", out);
	FOR_EACH_COMMAND (command)
		print_command(out, command);
	fputs(end_of_case, out);

	fputs("_phasetrace_value() {\n\tcase $1 in\n", out);
	FOR_EACH_COMMAND (command)
		print_values(out, command);
	fputs(end_of_case, out);
	fputs(driver, out);
}
