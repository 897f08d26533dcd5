#ifndef PT_MODEL_CLASSIFY_SYNTAX_SYNTAX_H
#define PT_MODEL_CLASSIFY_SYNTAX_SYNTAX_H

/* Readers of command lines, one for each family of tools, and their helpers. */

#include "base/macros.h"
#include "base/text.h"
#include "model/classify/command_line.h"

struct reading {
	struct command_line *line;
	const struct process *process;
	const char *word; /* the current one */
	const char *const *rest;
};

typedef void syntax(struct reading *reading);

syntax read_cc, read_cc1, read_as;     /* c_family.c */
syntax read_ld, read_ar, read_ranlib;  /* linkers.c */
syntax read_rustc, read_build_script;  /* rust.c */
syntax read_ghc, read_zig, read_javac; /* languages.c */
syntax read_go, read_go_tool;          /* languages.c */
syntax read_stranger, read_translator; /* commands.c */
syntax read_shell, read_copy;          /* commands.c */

/* Returns false after the last. */
static inline bool next_word(struct reading *reading)
{
	if (!*reading->rest)
		return false;
	reading->word = *reading->rest++;
	return true;
}

static inline bool at_option(const struct reading *reading)
{
	return reading->word[0] == '-' && reading->word[1] != '\0';
}

static inline bool at_word(const struct reading *reading, const char *word)
{
	return strcmp(reading->word, word) == 0;
}

/*
 * If the word is this option, consumes and returns its value: the next word,
 * what follows `=`, or what is joined to an option of one letter. Else NULL.
 */
const char *option_value(struct reading *reading, const char *option);

/* Where the word is this option, names its value and returns true. */
bool name_option(struct reading *reading, const char *option,
                 enum file_use use);

/* `list` ends with NULL. An entry is a word, or a start and `*`; never empty.
 */
bool is_listed(const char *word, const char *const *list);

/* What follows the last dot of the file's name, or "". */
const char *extension_of(const char *path);

/* The length of the path without its extension and that dot. */
int stem_length(const char *path);

/* Ignores NULL and the empty path. */
void name_file(struct reading *reading, const char *path, enum file_use use);

/* Text that lasts as long as the reading's files. */
PRINTF_LIKE(2)
const char *derive(struct reading *reading, const char *format, ...);

#endif
