#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void
compose(struct error *err, const char *cause, const char *format, va_list args)
{
	struct error composed;

	vsnprintf(composed.message, sizeof composed.message, format, args);
	size_t used = strlen(composed.message);
	size_t left = sizeof composed.message - used;
	if (*cause &&
	    snprintf(composed.message + used, left, ": %s", cause) < 0)
		composed.message[used] = '\0';
	*err = composed;
}

int fail(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	compose(err, "", format, args);
	va_end(args);
	return -1;
}

int fail_errno(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	compose(err, strerror(errno), format, args);
	va_end(args);
	return -1;
}

int fail_within(struct error *err, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	compose(err, err->message, format, args);
	va_end(args);
	return -1;
}
