#ifndef PT_IMPORT_SCAN_H
#define PT_IMPORT_SCAN_H

/*
 * A scanner for text. Each scan_ function first skips blanks. On a match it
 * advances `at` past the match and returns true. Otherwise it returns false,
 * and has consumed only the blanks.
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

/* Returns the number of blanks skipped. */
size_t scan_blanks(struct bytes *at);

/* A space in `text` stands for any number of blanks, even none. */
bool scan_text(struct bytes *at, const char *text);

/* An unsigned integer: digits only. */
bool scan_integer(struct bytes *at, int64_t *value);

/* A number such as -1.5e3, times 10^scale, rounded. Fails on overflow. */
bool scan_number(struct bytes *at, enum scale scale, int64_t *value);

/* Like scan_number(), but fails beyond ±MEASURE_LIMIT. */
bool scan_signed(struct bytes *at, enum scale scale, int64_t *value);

/* Like scan_signed(), but fails on a negative number. */
bool scan_unsigned(struct bytes *at, enum scale scale, int64_t *value);

/* Compilers print times like `1.250`. Few other numbers in a log look so. */
bool starts_with_three_decimals(struct bytes text);

/*
 * Searches for `text` and advances past it. Sets `before`, unless it is NULL,
 * to the text that was skipped.
 */
bool scan_past(struct bytes *at, const char *text, struct bytes *before);

bool bytes_contain(struct bytes bytes, const char *text);
bool bytes_end(struct bytes bytes, const char *suffix);
struct bytes bytes_trim(struct bytes bytes);

#endif
