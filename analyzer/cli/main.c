#include "base/memory.h"
#include "base/text.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cli/suggest.h"
#include "output/text/screen.h"

#include <errno.h>
#include <unistd.h>

static int error_status = EXIT_ERROR;

/* Never freed. It is global so that a leak checker still finds it. */
void *command_settings;

static void exit_out_of_memory(void)
{
	fputs("phasetrace: out of memory\n", stderr);
	_exit(error_status);
}

static const struct command *find_command(const char *name, struct error *err)
{
	struct suggestion suggestion = { .typed = name };

	for (const struct command *const *each = commands; *each; each++) {
		if (text_equal(name, (*each)->name))
			return *each;
	}
	FOR_EACH_COMMAND (command)
		suggestion_consider(&suggestion, command->name);
	suggestion_consider(&suggestion, "--help");
	suggestion_consider(&suggestion, "--version");
	fail(err, "'%s' is not a command%s", name,
	     suggestion.best ? suggestion_text(&suggestion, "")
	                     : "; see 'phasetrace --help'");
	return NULL;
}

static int run_command(const struct command *command, char **args,
                       struct error *err)
{
	struct operands operands;

	if (command->launches)
		error_status = EXIT_LAUNCH_ERROR;
	command_settings = allocate(1, command->settings_size);
	if (command->defaults)
		memcpy(command_settings, command->defaults,
		       command->settings_size);

	switch (options_parse(command, args, command_settings, &operands,
	                      err)) {
	case PARSE_DONE:
		return command->run(command_settings, operands, err);
	case PARSE_WANTS_HELP:
		help_command(stdout, command);
		return 0;
	default:
		return -1;
	}
}

static int dispatch(char **args, struct error *err)
{
	if (text_equal(args[0], "--version") || text_equal(args[0], "-V")) {
		puts("phasetrace " PHASETRACE_VERSION);
		return 0;
	}

	bool wants_help = text_equal(args[0], "--help") ||
	                  text_equal(args[0], "-h") ||
	                  text_equal(args[0], "help");
	if (wants_help && !args[1]) {
		help_overview(stdout);
		return 0;
	}

	const struct command *command = find_command(args[wants_help], err);
	if (!command)
		return -1;
	if (wants_help) {
		help_command(stdout, command);
		return 0;
	}
	return run_command(command, args + 1, err);
}

int main(int argc, char **argv)
{
	struct error err;

	if (argc < 2) {
		help_overview(stderr);
		return EXIT_ERROR;
	}
	memory_on_exhaustion(exit_out_of_memory);

	int status = dispatch(argv + 1, &err);
	/* A reader that left early, as `head` does, is no error. */
	if (status >= 0 && (fflush(stdout) != 0 || ferror(stdout)) &&
	    errno != EPIPE)
		status = fail_errno(&err, "cannot write to standard output");
	if (status >= 0)
		return status;

	struct screen screen = screen_open(stderr);
	screen_print(&screen, STYLE_PLAIN, "phasetrace: %s", err.message);
	screen_newline(&screen);
	return error_status;
}
