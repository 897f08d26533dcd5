#ifndef PT_SESSION_SETTINGS_H
#define PT_SESSION_SETTINGS_H

/*
 * Our variables. Environments are walked by hand: bash has a getenv of its own.
 * An entry is a whole "NAME=value".
 */

#include <stdbool.h>

#define PRELOAD_PREFIX "LD_PRELOAD="

/* The variables that every process of a run needs. */
enum setting {
	SETTING_OUTPUT,
	SETTING_MARKERS,
	SETTING_PHASES,
	SETTING_GRANULARITY,
	SETTING_STACKS,
	SETTING_COUNTER,
	SETTING_FILES,
	SETTING_VIEW,
	SETTING_COUNT,
};

/* Where the entries that concern us are in an environment, or NULL. */
struct env_scan {
	char **settings[SETTING_COUNT];
	char **preload; /* the last, which is the one that the loader obeys */
	char **summary;
	char **handoff;
	char **saved_preload;
	bool cargo_links;    /* CARGO_MANIFEST_LINKS is set */
	unsigned long count; /* of all entries */
};

struct settings {
	const char *entries[SETTING_COUNT]; /* NULL where unset */
};

/* `envp` may be NULL. */
struct env_scan scan_environment(char *const *envp);

/* Borrows the entries. */
struct settings settings_of(const struct env_scan *scan);

/* The setting that `entry` sets, or SETTING_COUNT. */
enum setting setting_in(const char *entry);

/* What follows the `=`. Accepts NULL, and then returns the empty string. */
const char *entry_value(const char *entry);

/* Whether the entry is there, and neither empty nor 0. */
bool entry_is_on(const char *entry);

#endif
