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
	[SETTING_COUNTER] = PT_COUNTER_VARIABLE "=",
};

enum setting setting_in(const char *entry)
{
	enum setting setting = 0;

	while (setting < SETTING_COUNT &&
	       !after_prefix(entry, prefixes[setting]))
		setting++;
	return setting;
}

static void survey_our_entry(struct survey *survey, char **slot)
{
	enum setting setting = setting_in(*slot);

	if (setting != SETTING_COUNT)
		survey->settings[setting] = slot;
	else if (after_prefix(*slot, PT_SUMMARY_VARIABLE "="))
		survey->summary = slot;
	else if (after_prefix(*slot, HANDOFF_PREFIX))
		survey->handoff = slot;
	else if (after_prefix(*slot, SAVED_PREFIX PRELOAD_PREFIX))
		survey->saved_preload = slot;
}

struct survey survey_environment(char *const *envp)
{
	struct survey survey = { 0 };

	for (char **slot = (char **)envp; slot && *slot; slot++) {
		survey.count++;
		if (after_prefix(*slot, "PHASETRACE_"))
			survey_our_entry(&survey, slot);
		else if (after_prefix(*slot, PRELOAD_PREFIX))
			survey.preload = slot;
	}
	return survey;
}

struct settings settings_of(const struct survey *survey)
{
	struct settings settings;

	for (enum setting each = 0; each < SETTING_COUNT; each++) {
		char **slot = survey->settings[each];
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
