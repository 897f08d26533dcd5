#include "markers/user_markers.h"

#include "format/phase_records.h"
#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/base/record_buffer.h"
#include "markers/hook/hooks.h"
#include "markers/hook/patch.h"
#include "markers/phases/thread.h"

#include <stdio.h>
#include <string.h>

enum {
	REASON_SIZE = 400
};

struct marker {
	const char *label; /* or NULL */
	enum pt_marker_outcome outcome;
	bool is_written;
	char reason[REASON_SIZE];
};

static struct arena arena;
static struct marker *markers;
static bool misses_later_libraries;

static bool parse(const char *list)
{
	size_t capacity = 1;
	char *rest = arena_copy(&arena, list, strlen(list));

	for (const char *at = list; *at; at++)
		capacity += *at == ',';
	marker_patterns =
		arena_alloc(&arena, capacity * sizeof *marker_patterns);
	markers = arena_alloc(&arena, capacity * sizeof *markers);
	if (!rest || !marker_patterns || !markers)
		return false;
	while (rest) {
		char *label = strsep(&rest, ",");
		const char *pattern = strsep(&label, "=");

		if (!*pattern)
			continue;
		marker_patterns[marker_count] = pattern;
		markers[marker_count++].label = label && *label ? label : NULL;
	}
	return true;
}

static void raise_outcome(struct marker *marker, enum pt_marker_outcome outcome)
{
	if (outcome > marker->outcome) {
		marker->outcome = outcome;
		marker->is_written = false;
	}
}

/* Keeps the first problem only. Names the function if the pattern does not. */
static void keep_reason(size_t index, const char *symbol, const char *prefix,
                        const char *cause)
{
	struct marker *marker = &markers[index];

	if (*marker->reason)
		return;
	marker->is_written = false;
	if (strcmp(symbol, marker_patterns[index]) == 0)
		snprintf(marker->reason, REASON_SIZE, "%s%s", prefix, cause);
	else
		snprintf(marker->reason, REASON_SIZE, "%s %.250s: %s%s",
		         *prefix ? "for" : "left out", symbol, prefix, cause);
}

static bool hook_match(const struct symbol *symbol, size_t index, void *any)
{
	struct marker *marker = &markers[index];
	const char *unpatched = NULL;
	const char *failure =
		hook_marker(symbol, index, marker->label, &unpatched);

	raise_outcome(marker, failure ? PT_REFUSED : PT_HOOKED);
	if (failure)
		keep_reason(index, symbol->name, "", failure);
	else if (unpatched)
		keep_reason(index, symbol->name,
		            "only calls through the PLT are seen, as ",
		            unpatched);
	*(bool *)any |= !failure;
	return true;
}

static const char *reason_of(const struct marker *marker)
{
	if (marker->outcome == PT_UNMATCHED && misses_later_libraries)
		return "libraries loaded later were not searched";
	return marker->reason;
}

static void write_outcomes(void)
{
	static char space[RECORD_BUFFER_SIZE];
	struct record_buffer buffer = BUFFER_IN(space);

	for (size_t i = 0; i < marker_count; i++) {
		struct pt_marker record = { .outcome = markers[i].outcome };

		if (markers[i].is_written)
			continue;
		markers[i].is_written = true;
		buffer_begin(&buffer, PT_MARKER, host->now_ns(), &record,
		             sizeof record);
		buffer_string(&buffer, marker_patterns[i]);
		buffer_string(&buffer, reason_of(&markers[i]));
	}
	buffer_flush(&buffer);
}

static void hook_matches(void)
{
	bool any = false;

	hooks_search(NULL, marker_patterns, marker_count, hook_match, &any);
	if (any)
		nonlocal_exits_watch();
}

static void hook_new_matches(void)
{
	hook_matches();
	write_outcomes();
}

void markers_start(const char *list)
{
	if (!parse(list)) {
		note("Markers were not set: there was no memory for them.");
		return;
	}
	/* Load Zydis now, not later inside the program's dlopen. */
	patching_prepare();
	hook_matches();
	misses_later_libraries = !dlopen_watch(hook_new_matches);
	write_outcomes();
}
