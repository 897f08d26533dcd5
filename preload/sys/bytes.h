#ifndef PT_SYS_BYTES_H
#define PT_SYS_BYTES_H

/*
 * Strings without libc, whose functions a sanitizer may have interposed before
 * it is ready, and each of which would cost every process a symbol look-up.
 */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The digits that put_hex() writes and take_hex() reads. */
enum {
	HEX_DIGITS = 16
};

size_t length_of(const char *text);
bool same_text(const char *a, const char *b);

/* Whether `text` is exactly the `length` bytes at `bytes`. */
bool same_bytes(const char *bytes, size_t length, const char *text);

/* What follows `prefix`, or NULL if `text` does not start with it. */
static inline const char *after_prefix(const char *text, const char *prefix)
{
	while (*prefix) {
		if (*text++ != *prefix++)
			return NULL;
	}
	return text;
}

/* The length of the start of `text` that holds none of `stops`. */
size_t span_until(const char *text, const char *stops);

/* The length of the path's directory, with its last slash; 0 if it has none. */
size_t dir_length(const char *path, size_t length);

/* These return the end of what they wrote, and put a NUL there. */
char *put_bytes(char *to, const char *from, size_t size);
char *put_text(char *to, const char *text);
char *put_hex(char *to, uint64_t number);
char *put_decimal(char *to, unsigned number);

/* These advance `*text`. take_decimal() skips blanks first. */
bool take_hex(const char **text, uint64_t *number);
uint64_t take_decimal(const char **text);

#endif
