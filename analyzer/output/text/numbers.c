#include "output/text/numbers.h"

#include "base/macros.h"
#include "base/measure.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

PRINTF_LIKE(1) static struct formatted value_of(const char *format, ...)
{
	struct formatted value;
	va_list args;

	va_start(args, format);
	vsnprintf(value.text, sizeof value.text, format, args);
	va_end(args);
	return value;
}

/* For numbers under 1000. printf's %f would be most of the cost of a table. */
static struct formatted decimal(double number, int decimals, const char *unit)
{
	static const double scales[] = { 1, 10, 100 };
	unsigned rest = (unsigned)(fabs(number) * scales[decimals] + 0.5);
	struct formatted value = { "" };
	char reversed[16], *next = value.text;
	int length = 0;

	for (int digit = 0; rest > 0 || digit <= decimals;
	     digit++, rest /= 10) {
		if (digit > 0 && digit == decimals)
			reversed[length++] = '.';
		reversed[length++] = (char)('0' + rest % 10);
	}
	if (number < 0)
		*next++ = '-';
	while (length > 0)
		*next++ = reversed[--length];
	*next++ = ' ';
	memcpy(next, unit, strlen(unit) + 1);
	return value;
}

/* Three digits, whichever way the last one is rounded. */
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
		return value_of("%s%dm %02ds", sign, (int)(seconds / 60),
		                (int)(seconds % 60));
	return value_of("%s%" PRId64 "h %02dm", sign, minutes / 60,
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
		return value_of("%d ns", (int)ns);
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
	return value_of("%.*f%%", part != 0 && fabs(percent) < 0.95, percent);
}
