#ifndef PT_SESSION_LIBRARY_H
#define PT_SESSION_LIBRARY_H

/* Finds phasetrace's files, and edits our item in LD_PRELOAD. */

#include <stdbool.h>
#include <stddef.h>

/* What separates the items of LD_PRELOAD. There is no way to quote them. */
#define PRELOAD_SEPARATORS " :"

/* Call it once, before the program can change its directory. */
void library_locate(void);

/* Makes library_path() name the libraries for --files, if they are there. */
void library_choose_files(void);

/* With its last slash. Absolute, unless LD_PRELOAD could not hold that. */
const char *library_dir(void);

/* The path of the library for ELF32 or for ELF64 programs, or NULL. */
const char *library_path(bool elf32);

/* Whether a child's loader would be able to open `path`, which may be NULL. */
bool library_is_reachable(const char *path);

/* Our item in a value of LD_PRELOAD. */
struct preload_item {
	const char *start; /* NULL if there is none */
	size_t length;
	bool has_others; /* there are other items */
};

struct preload_item preload_find(const char *list);

/*
 * Writes the entry for `list` with `path` in place of our item, or at the end.
 * A NULL `path` removes ours. Needs preload_size() bytes.
 */
void preload_rewrite(char *entry, const char *list, const char *path);
size_t preload_size(const char *list, const char *path);

/* `prefix` followed by `path` made absolute. Never freed. Start-up only. */
char *permanent_path(const char *prefix, const char *path);

/* A copy that is never freed, or NULL. */
char *permanent_text(const char *text);

#endif
