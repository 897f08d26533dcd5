#include "session/handoff.h"

#include <elf.h>
#include <unistd.h>

void handoff_format(char entry[HANDOFF_SIZE], const struct handoff *handoff)
{
	char *end = put_text(entry, HANDOFF_PREFIX);

	end = put_hex(end, handoff->parent);
	end = put_hex(end, handoff->spawn_ns);
	put_hex(end, (uint64_t)handoff->pid << 32 | handoff->flags);
}

bool handoff_parse(const char *entry, struct handoff *handoff)
{
	const char *text = entry_value(entry);
	uint64_t rest;

	if (!take_hex(&text, &handoff->parent) ||
	    !take_hex(&text, &handoff->spawn_ns) || !take_hex(&text, &rest))
		return false;
	handoff->pid = (uint32_t)(rest >> 32);
	handoff->flags = (uint32_t)rest;
	return true;
}

struct pt_start handoff_start(const struct handoff *handoff, uint64_t seed,
                              uint64_t now_ns)
{
	return (struct pt_start){
		.stamp = { pt_mix(seed, now_ns), now_ns },
		.parent = handoff->parent,
		.spawn_ns = handoff->spawn_ns,
		.pid = handoff->pid,
		.flags = handoff->flags & REPLACES_PARENT ? PT_IN_PLACE : 0,
	};
}

static bool was_added(const struct handoff *handoff, const char *entry)
{
	if (!after_prefix(entry, "PHASETRACE_"))
		return handoff->flags & ADDED_PRELOAD &&
		       after_prefix(entry, PRELOAD_PREFIX);

	enum setting setting = setting_in(entry);
	if (setting != SETTING_COUNT)
		return handoff->flags & 1U << setting;
	return after_prefix(entry, HANDOFF_PREFIX) ||
	       after_prefix(entry, SAVED_PREFIX);
}

/*
 * Runtimes such as Go's look for auxv after the environment's NULL. The parent
 * added an even number of entries, so the gap can be filled by AT_IGNORE pairs.
 */
static void fill_gap(char **gap, size_t size)
{
	for (size_t i = 0; i < size; i++)
		gap[i] = size % 2 == 0 && i % 2 == 0 ? (char *)AT_IGNORE : NULL;
}

void handoff_hide(const struct handoff *handoff)
{
	struct env_scan scan = scan_environment(environ);
	size_t kept = 0;

	if (!scan.handoff)
		return;
	if (scan.saved_preload && scan.preload)
		*scan.preload = *scan.saved_preload + sizeof SAVED_PREFIX - 1;

	for (size_t i = 0; i < scan.count; i++) {
		if (!was_added(handoff, environ[i]))
			environ[kept++] = environ[i];
	}
	environ[kept] = NULL;
	fill_gap(&environ[kept + 1], scan.count - kept);
}
