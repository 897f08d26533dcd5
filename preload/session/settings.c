#include "session/settings.h"

#include "format/variables.h"
#include "session/handoff.h"
#include "sys/bytes.h"

static const char prefixes[][sizeof PT_GRANULARITY_VARIABLE "="] = {
	[SETTING_OUTPUT] = PT_OUTPUT_VARIABLE "=",
	[SETTING_MARKERS] = PT_MARKERS_VARIABLE "=",
	[SETTING_PHASES] = PT_PHASES_VARIABLE "=",
	[SETTING_GRANULARITY] = PT_GRANULARITY_VARIABLE "=",
	[SETTING_STACKS] = PT_STACKS_VARIABLE "=",
	[SETTING_FILES] = PT_FILES_VARIABLE "=",
	[SETTING_COUNTER] = PT_COUNTER_VARIABLE "=",
	[SETTING_VIEW] = PT_VIEW_VARIABLE "=",
};

enum setting setting_in(const char *entry)
{
	enum setting setting = 0;

	while (setting < SETTING_COUNT &&
	       !after_prefix(entry, prefixes[setting]))
		setting++;
	return setting;
}

static void scan_our_entry(struct env_scan *scan, char **slot)
{
	enum setting setting = setting_in(*slot);

	if (setting != SETTING_COUNT)
		scan->settings[setting] = slot;
	else if (after_prefix(*slot, PT_SUMMARY_VARIABLE "="))
		scan->summary = slot;
	else if (after_prefix(*slot, HANDOFF_PREFIX))
		scan->handoff = slot;
	else if (after_prefix(*slot, SAVED_PREFIX PRELOAD_PREFIX))
		scan->saved_preload = slot;
}

struct env_scan scan_environment(char *const *envp)
{
	struct env_scan scan = { 0 };

	for (char **slot = (char **)envp; slot && *slot; slot++) {
		scan.count++;
		if (after_prefix(*slot, "PHASETRACE_"))
			scan_our_entry(&scan, slot);
		else if (after_prefix(*slot, PRELOAD_PREFIX))
			scan.preload = slot;
		else if (after_prefix(*slot, "CARGO_MANIFEST_LINKS="))
			scan.cargo_links = true;
	}
	return scan;
}

struct settings settings_of(const struct env_scan *scan)
{
	struct settings settings;

	for (enum setting each = 0; each < SETTING_COUNT; each++) {
		char **slot = scan->settings[each];
		settings.entries[each] = slot ? *slot : NULL;
	}
	return settings;
}

const char *entry_value(const char *entry)
{
	return entry ? entry + span_until(entry, "=") + 1 : "";
}

bool entry_is_on(const char *entry)
{
	const char *value = entry_value(entry);

	return *value && !same_text(value, "0");
}
