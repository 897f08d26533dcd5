#include "output/text/words.h"

#include "output/text/escape.h"

#include <signal.h>
#include <stdio.h>

void add_counted(struct buffer *text, int64_t count, const char *noun,
                 const char *plural)
{
	buffer_format(text, "%s %s%s", human_count(count).text, noun,
	              count == 1 ? "" : plural);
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
