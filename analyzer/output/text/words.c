#include "output/text/words.h"

#include "base/text.h"
#include "output/text/escape.h"

#include <signal.h>
#include <stdio.h>

enum {
	LONGEST_COMMAND = 200
};

void add_counted(struct buffer *text, int64_t count, const char *noun,
                 const char *plural)
{
	buffer_format(text, "%s %s%s", human_count(count).text, noun,
	              count == 1 ? "" : plural);
}

void add_words(struct buffer *text, const char *name, const char *const *args)
{
	size_t limit = text->size + LONGEST_COMMAND;

	buffer_add_text(text, name);
	for (; *args && text->size <= limit; args++) {
		buffer_add_char(text, ' ');
		buffer_add(text, *args, strnlen(*args, LONGEST_COMMAND));
	}
	if (text->size <= limit)
		return;

	/* Not in the middle of a character. */
	while (limit > 0 && (text->data[limit] & 0xc0) == 0x80)
		limit--;
	buffer_truncate(text, limit);
	buffer_add_text(text, "...");
}

void add_command(struct buffer *text, const struct process *process)
{
	const char *const *args = process->argv + (*process->argv != NULL);

	/* A script is its own tool. */
	if (*args && text_equal(path_name(*args), process->tool) &&
	    !text_equal(path_name(*process->argv), process->tool))
		args++;
	add_words(text, process->tool, args);
}

bool is_known_by_unit(const struct run *run, const struct process *process)
{
	const struct process *parent = run_process(run, process->parent);
	bool utility = process->role == ROLE_OTHER ||
	               process->role == ROLE_SHELL ||
	               process->role == ROLE_BUILD;

	if (!process->unit || !*process->argv)
		return process->unit != NULL;
	return !utility || (process->role == ROLE_OTHER &&
	                    (!parent || parent->unit != process->unit));
}

void add_process(struct buffer *text, const struct run *run,
                 const struct process *process)
{
	if (is_known_by_unit(run, process))
		buffer_format(text, "%s %s", process->tool, process->unit);
	else
		add_command(text, process);
}

void add_fitted(struct buffer *text, const char *raw, int columns)
{
	struct buffer escaped = { 0 };

	add_escaped(&escaped, raw);
	add_shortened(text, buffer_text(&escaped), columns);
	buffer_release(&escaped);
}

struct formatted human_ending(int exit_code, int signal)
{
	static const char *const names[] = {
		[SIGHUP] = "HUP",   [SIGINT] = "INT",   [SIGQUIT] = "QUIT",
		[SIGILL] = "ILL",   [SIGTRAP] = "TRAP", [SIGABRT] = "ABRT",
		[SIGBUS] = "BUS",   [SIGFPE] = "FPE",   [SIGKILL] = "KILL",
		[SIGUSR1] = "USR1", [SIGSEGV] = "SEGV", [SIGUSR2] = "USR2",
		[SIGPIPE] = "PIPE", [SIGALRM] = "ALRM", [SIGTERM] = "TERM",
		[SIGXCPU] = "XCPU", [SIGXFSZ] = "XFSZ", [SIGSYS] = "SYS",
	};
	struct formatted ending = { "" };

	if (signal > 0 && signal < (int)COUNT_OF(names) && names[signal])
		snprintf(ending.text, sizeof ending.text, "killed by SIG%s",
		         names[signal]);
	else if (signal > 0)
		snprintf(ending.text, sizeof ending.text, "killed by signal %d",
		         signal);
	else if (exit_code >= 0)
		snprintf(ending.text, sizeof ending.text, "exit %d", exit_code);
	return ending;
}

struct formatted human_rss(int64_t bytes, bool is_bound)
{
	struct formatted rss = human_size(bytes), bound;

	if (!is_bound || !known(bytes))
		return rss;
	snprintf(bound.text, sizeof bound.text, "<=%.29s", rss.text);
	return bound;
}

const char *marker_status_name(enum marker_status status)
{
	static const char *const names[] = {
		[MARKER_UNMATCHED] = "unmatched",
		[MARKER_REFUSED] = "refused",
		[MARKER_NEVER_CALLED] = "never-called",
		[MARKER_FIRED] = "fired",
	};
	return names[status];
}
