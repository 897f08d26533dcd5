#ifndef PT_IMPORT_SCAN_H
#define PT_IMPORT_SCAN_H

/*
 * Takes text apart. A scan_ function passes over blanks, and then either
 * advances `at` past what it looks for and returns true, or leaves it there.
 */

#include "io/input.h"

/* The powers of ten that turn a value into nanoseconds or bytes. */
enum scale {
	AS_IS = 0,
	FROM_MICROSECONDS = 3,
	FROM_MILLISECONDS = 6,
	FROM_MEGABYTES = 6,
	FROM_SECONDS = 9,
};

static inline bool is_digit(char character)
{
	return character >= '0' && character <= '9';
}

static inline bool is_blank(char character)
{
	return character == ' ' || character == '\t';
}

/* Returns how many there were. */
size_t scan_blanks(struct bytes *at);

/* A space in `text` stands for any number of blanks, even none. */
bool scan_text(struct bytes *at, const char *text);

/* Digits alone. */
bool scan_integer(struct bytes *at, int64_t *value);

/* A decimal number, scaled exactly and then rounded, if it fits. */
bool scan_number(struct bytes *at, enum scale scale, int64_t *value);

/* The same within MEASURE_LIMIT, of either sign. */
bool scan_signed(struct bytes *at, enum scale scale, int64_t *value);

/* The same, and not negative. */
bool scan_value(struct bytes *at, enum scale scale, int64_t *value);

/* Three decimals tell a compiler's value from most other numbers. */
bool starts_with_thousandths(struct bytes text);

/* Advances past the first `text`, anywhere. `before` may be NULL. */
bool scan_past(struct bytes *at, const char *text, struct bytes *before);

bool bytes_hold(struct bytes bytes, const char *text);
bool bytes_end(struct bytes bytes, const char *suffix);
struct bytes bytes_trim(struct bytes bytes);

#endif
