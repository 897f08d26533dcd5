#ifndef PT_BASE_ERROR_H
#define PT_BASE_ERROR_H

#include "base/macros.h"

/* Why a call failed: one line for the user, naming the file and the cause. */
struct error {
	char message[1024];
};

/* Each returns -1, so that a function can end with `return fail(...)`. */
PRINTF_LIKE(2) int fail(struct error *err, const char *format, ...);

/* Adds ": " and the text of errno. */
PRINTF_LIKE(2) int fail_errno(struct error *err, const char *format, ...);

/* Puts context and ": " before the message that `err` already holds. */
PRINTF_LIKE(2) int fail_within(struct error *err, const char *format, ...);

#endif
