#include "cli/completions/completions.h"

#include "base/text.h"

static const struct {
	const char *name;
	void (*write)(FILE *out);
} shells[] = {
	{ "bash", complete_bash },
	{ "zsh", complete_zsh },
	{ "fish", complete_fish },
};

enum completion completion_for(const char *placeholder)
{
	if (strchr(placeholder, '|'))
		return COMPLETE_CHOICES;
	if (strstr(placeholder, "COMMAND") || strstr(placeholder, "PROGRAM"))
		return COMPLETE_PROGRAMS;
	if (strstr(placeholder, "FILE") || strstr(placeholder, "OUT") ||
	    strstr(placeholder, "BEFORE"))
		return COMPLETE_FILES;
	return COMPLETE_NOTHING;
}

void print_choices(FILE *out, const struct option *option)
{
	for (const char *next = option->value; *next; next++)
		fputc(*next == '|' ? ' ' : *next, out);
}

static int run(void *settings, struct operands operands, struct error *err)
{
	(void)settings;
	for (size_t i = 0; operands.count == 1 && i < COUNT_OF(shells); i++) {
		if (text_equal(operands.items[0], shells[i].name)) {
			shells[i].write(stdout);
			return 0;
		}
	}
	return fail(err, "completions needs one of bash, zsh and fish");
}

const struct command command_completions = {
	.name = "completions",
	.operands = "bash|zsh|fish",
	.details = "Prints the script that completes phasetrace in that shell.",
	.run = run,
};
