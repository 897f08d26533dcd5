#include "base/numbers.h"

#include "base/buffer.h"
#include "base/macros.h"
#include "base/measure.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

PRINTF_LIKE(1) static struct formatted formatted(const char *format, ...)
{
	struct formatted value;
	va_list args;

	va_start(args, format);
	vsnprintf(value.text, sizeof value.text, format, args);
	va_end(args);
	return value;
}

/* Rounds halves up, as people do: printf alone would round 2.5 to 2. */
static struct formatted decimal(double number, int decimals, const char *unit)
{
	double scale = decimals == 2 ? 100 : decimals == 1 ? 10 : 1;
	long digits = (long)(number * scale + (number < 0 ? -0.5 : 0.5));

	return formatted("%.*f %s", decimals, (double)digits / scale, unit);
}

/* Three significant digits: 1.23, 12.3 or 123. */
static struct formatted three_digits(double number, const char *unit)
{
	double size = fabs(number);
	return decimal(number, size < 9.995 ? 2 : size < 99.95, unit);
}

static struct formatted long_time(int64_t ns)
{
	const char *sign = ns < 0 ? "-" : "";
	int64_t seconds = ((ns < 0 ? -ns : ns) / (SECOND / 2) + 1) / 2;
	int64_t minutes = (seconds + 30) / 60;

	if (seconds < 3600)
		return formatted("%s%dm %02ds", sign, (int)(seconds / 60),
		                 (int)(seconds % 60));
	return formatted("%s%" PRId64 "h %02dm", sign, minutes / 60,
	                 (int)(minutes % 60));
}

struct formatted human_time(int64_t ns)
{
	double size = fabs((double)ns);

	if (!known(ns))
		return (struct formatted){ "" };
	if (ns == 0)
		return (struct formatted){ "0 s" };
	if (size < 1e3)
		return formatted("%d ns", (int)ns);
	if (size < 999.5e3)
		return three_digits((double)ns / 1e3, "us");
	if (size < 999.5e6)
		return three_digits((double)ns / 1e6, "ms");
	if (size < 99.95e9)
		return three_digits((double)ns / 1e9, "s");
	return long_time(ns);
}

struct formatted human_size(int64_t bytes)
{
	static const char *const units[] = { "B",  "kB", "MB", "GB",
		                             "TB", "PB", "EB" };
	double number = (double)bytes;
	size_t unit = 0;

	if (!known(bytes))
		return (struct formatted){ "" };
	for (; fabs(number) >= 999.5; unit++)
		number /= 1000;
	return decimal(number, unit > 0 && fabs(number) < 9.95, units[unit]);
}

struct formatted human_count(int64_t count)
{
	struct formatted grouped = { "" };
	char *next = grouped.text;
	char digits[24];

	if (!known(count))
		return grouped;
	if (count < 0)
		*next++ = '-';

	int length = snprintf(digits, sizeof digits, "%" PRId64,
	                      count < 0 ? -count : count);
	for (int i = 0; i < length; i++) {
		if (i > 0 && (length - i) % 3 == 0)
			*next++ = ',';
		*next++ = digits[i];
	}
	return grouped;
}

struct formatted human_share(int64_t part, int64_t whole)
{
	if (!known(part) || !known(whole) || whole <= 0)
		return (struct formatted){ "" };

	double percent = 100.0 * (double)part / (double)whole;
	if (part > 0 && percent < 0.05)
		return (struct formatted){ "<0.1%" };
	return formatted("%.*f%%", part != 0 && fabs(percent) < 0.95, percent);
}

struct formatted human_estimate(int64_t ns, bool approximate)
{
	struct formatted time = human_time(ns);

	return approximate && known(ns) ? formatted("~%s", time.text) : time;
}

struct formatted human_rss(int64_t bytes, bool is_bound)
{
	struct formatted size = human_size(bytes);

	return is_bound && known(bytes) ? formatted("<=%s", size.text) : size;
}

struct formatted human_growth(int64_t bytes)
{
	struct formatted size = human_size(bytes);

	return bytes >= 0 ? formatted("+%s", size.text) : size;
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

	if (signal > 0 && signal < (int)COUNT_OF(names) && names[signal])
		return formatted("killed by SIG%s", names[signal]);
	if (signal > 0)
		return formatted("killed by signal %d", signal);
	if (exit_code >= 0)
		return formatted("exit %d", exit_code);
	return (struct formatted){ "" };
}

struct formatted iso_date(int64_t unix_ns)
{
	struct formatted date = { "" };
	time_t seconds = (time_t)(unix_ns / SECOND);
	struct tm parts;

	if (known(unix_ns) && gmtime_r(&seconds, &parts))
		strftime(date.text, sizeof date.text, "%FT%TZ", &parts);
	return date;
}

void add_counted(struct buffer *text, int64_t count, const char *noun,
                 const char *plural)
{
	buffer_format(text, "%s %s%s", human_count(count).text, noun,
	              count == 1 ? "" : plural);
}
