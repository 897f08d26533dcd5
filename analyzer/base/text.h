#ifndef PT_BASE_TEXT_H
#define PT_BASE_TEXT_H

/* Small questions about strings and paths. Results point into the input. */

#include <stdbool.h>
#include <string.h>

/* NULL equals only NULL. */
static inline bool text_equal(const char *a, const char *b)
{
	return a == b || (a && b && strcmp(a, b) == 0);
}

/* What follows `prefix`, or NULL if `text` does not start with it. */
static inline const char *text_after(const char *text, const char *prefix)
{
	size_t length = strlen(prefix);
	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline bool text_starts(const char *text, const char *prefix)
{
	return text_after(text, prefix) != NULL;
}

static inline bool text_ends(const char *text, const char *suffix)
{
	size_t length = strlen(text), wanted = strlen(suffix);
	return length >= wanted && strcmp(text + length - wanted, suffix) == 0;
}

/* The part after the last slash. */
static inline const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? slash + 1 : path;
}

/* The last `count` components of a path, or all of it. */
static inline const char *path_tail(const char *path, int count)
{
	for (const char *at = path + strlen(path); at > path; at--) {
		if (at[-1] == '/' && --count == 0)
			return at;
	}
	return path;
}

#endif
