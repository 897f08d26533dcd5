#ifndef PT_MARKERS_PRESETS_ARGUMENTS_H
#define PT_MARKERS_PRESETS_ARGUMENTS_H

/* Questions about command lines. Every list ends with NULL. */

#include <stdbool.h>

bool matches_any(const char *text, const char *const *globs);

/*
 * Whether an argument matches `glob`, or a word in a file
 * that one names after `@`.
 */
bool arguments_match(char *const *arguments, const char *glob);

#endif
