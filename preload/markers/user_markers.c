#include "markers/user_markers.h"

#include "format/phase_records.h"
#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/base/record_buffer.h"
#include "markers/hook/dlopen_watch.h"
#include "markers/hook/hooks.h"
#include "markers/hook/nonlocal_exits.h"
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

static struct store store;
static struct marker *markers;
static bool misses_later_libraries;

static bool parse(const char *list)
{
	size_t capacity = 1;
	char *rest = store_text(&store, list, strlen(list));

	for (const char *at = list; *at; at++)
		capacity += *at == ',';
	marker_patterns =
		store_take(&store, capacity * sizeof *marker_patterns);
	markers = store_take(&store, capacity * sizeof *markers);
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

/* Tells of the first function with a fault, by name unless that is the pattern.
 */
static void keep_reason(size_t index, const char *symbol, const char *fault,
                        const char *cause)
{
	struct marker *marker = &markers[index];

	if (*marker->reason)
		return;
	marker->is_written = false;
	if (strcmp(symbol, marker_patterns[index]) == 0)
		snprintf(marker->reason, REASON_SIZE, "%s%s", fault, cause);
	else
		snprintf(marker->reason, REASON_SIZE, "%s %.250s: %s%s",
		         *fault ? "for" : "left out", symbol, fault, cause);
}

static bool hook_match(const struct symbol *symbol, size_t index, void *any)
{
	struct marker *marker = &markers[index];
	const char *unpatched = NULL;
	const char *refusal =
		hook_marker(symbol, index, marker->label, &unpatched);

	raise_outcome(marker, refusal ? PT_REFUSED : PT_HOOKED);
	if (refusal)
		keep_reason(index, symbol->name, "", refusal);
	else if (unpatched)
		keep_reason(index, symbol->name,
		            "only calls through the PLT are seen, as ",
		            unpatched);
	*(bool *)any |= !refusal;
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
	static char space[OUTBOX_SIZE];
	struct outbox outbox = OUTBOX_IN(space);

	for (size_t i = 0; i < marker_count; i++) {
		struct pt_marker record = { .outcome = markers[i].outcome };

		if (markers[i].is_written)
			continue;
		markers[i].is_written = true;
		outbox_begin(&outbox, PT_MARKER, host->now_ns(), &record,
		             sizeof record);
		outbox_string(&outbox, marker_patterns[i]);
		outbox_string(&outbox, reason_of(&markers[i]));
	}
	outbox_flush(&outbox);
}

static void hook_matches(void)
{
	bool any = false;

	hooks_search(NULL, marker_patterns, marker_count, hook_match, &any);
	if (any)
		escapes_watch();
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
	/* Not later, in the middle of the program's dlopen. */
	patching_prepare();
	hook_matches();
	misses_later_libraries = !dlopen_watch(hook_new_matches);
	write_outcomes();
}
