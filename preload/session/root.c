#include "session/root.h"

#include "format/record.h"
#include "format/variables.h"
#include "record/view.h"
#include "session/handoff.h"
#include "session/library.h"
#include "sys/clock.h"
#include "sys/kernel.h"
#include "sys/pages.h"
#include "sys/startup.h"

#include <unistd.h>

#define OUTPUT_PREFIX PT_OUTPUT_VARIABLE "="

static const char *temporary_dir(void)
{
	for (char **entry = startup.envp; *entry; entry++) {
		const char *dir = after_prefix(*entry, "TMPDIR=");
		if (dir && *dir == '/' && sys_can_access(dir, W_OK | X_OK))
			return dir;
	}
	return "/tmp";
}

/* Nobody can guess the name, and so nobody can plant a file there first. */
static char *temporary_output(void)
{
	const char *dir = temporary_dir();
	char *entry = permanent_alloc(sizeof OUTPUT_PREFIX "/phasetrace-.data" +
	                              length_of(dir) + HEX_DIGITS);
	if (!entry)
		return NULL;

	char *end = put_text(put_text(entry, OUTPUT_PREFIX), dir);
	end = put_text(end - (end[-1] == '/'), "/phasetrace-");
	end = put_hex(end, pt_mix(startup.random, unix_ns()));
	put_text(end, ".data");
	return entry;
}

static void add_to_environment(char *entry, size_t count)
{
	char **grown = permanent_alloc((count + 2) * sizeof *grown);
	if (!grown)
		return;

	for (size_t i = 0; i < count; i++)
		grown[i] = environ[i];
	grown[count] = entry;
	environ = grown;
}

/* A relative path would be lost at the first `cd`. */
static void make_preload_absolute(char **slot)
{
	const char *list = entry_value(*slot);
	const char *path = library_path(sizeof(long) == 4);
	struct preload_item ours = preload_find(list);

	if (!ours.start || *ours.start == '/' ||
	    !dir_length(ours.start, ours.length))
		return;

	char *entry = permanent_alloc(preload_size(list, path));
	if (entry) {
		preload_rewrite(entry, list, path);
		*slot = entry;
	}
}

/* Our children get it from the settings, and hide it. */
static void ensure_view(struct settings *settings)
{
	const char *output = entry_value(settings->entries[SETTING_OUTPUT]);

	if (view_applies(entry_value(settings->entries[SETTING_VIEW]), output))
		return;

	char *entry = permanent_alloc(sizeof PT_VIEW_VARIABLE + VIEW_SIZE);
	if (entry)
		view_format(put_text(entry, PT_VIEW_VARIABLE "="), output);
	settings->entries[SETTING_VIEW] = entry;
}

uint32_t root_start(struct settings *settings)
{
	struct env_scan scan = scan_environment(environ);
	const char *given = entry_value(settings->entries[SETTING_OUTPUT]);
	bool temporary = !*given, summarizes = temporary;

	if (scan.preload)
		make_preload_absolute(scan.preload);
	if (scan.summary && *entry_value(*scan.summary)) {
		summarizes = entry_is_on(*scan.summary);
		*scan.summary = PT_SUMMARY_VARIABLE "=0";
	}

	if (*given != '/') {
		char *output = temporary ? temporary_output()
		                         : permanent_path(OUTPUT_PREFIX, given);
		settings->entries[SETTING_OUTPUT] = output;
		if (output && scan.settings[SETTING_OUTPUT])
			*scan.settings[SETTING_OUTPUT] = output;
		else if (output)
			add_to_environment(output, scan.count);
	}
	ensure_view(settings);
	return (summarizes ? SUMMARY_PENDING : 0) |
	       (temporary ? OUTPUT_IS_TEMPORARY : 0);
}
