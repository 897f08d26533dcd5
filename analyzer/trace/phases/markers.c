/*
 * Each process reports whether it could hook each marker pattern, and how often
 * it was called. The run keeps the best outcome and the sum of the calls.
 */

#include "trace/phases/phase_reader.h"

#include <signal.h>

static struct marker *marker_of(struct phase_reader *reader,
                                const char *pattern)
{
	struct run *run = reader->run;
	uint32_t fresh = (uint32_t)run->markers.count;
	uint32_t index =
		map_get_or_put(&reader->markers, (uintptr_t)pattern, fresh);

	if (index == fresh)
		VECTOR_PUSH(&run->markers,
		            (struct marker){ .pattern = pattern });
	return &run->markers.items[index];
}

/* The signals that broken code raises, unlike a kill from outside. */
static bool crashed(const struct process *process)
{
	int signal = process ? process->signal : 0;

	return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL ||
	       signal == SIGABRT || signal == SIGTRAP || signal == SIGFPE;
}

static void note_crash(struct run *run, uint32_t process, const char *option)
{
	if (crashed(run_process(run, process)))
		run_note(run,
		         "A process crashed, and its hooks may be the cause: "
		         "try without %s.",
		         option);
}

void handle_preset(struct phase_reader *reader, struct record_cursor *cursor)
{
	reader->run->seeks_phases = true;
	note_crash(reader->run, cursor->process, "--phases");
}

void handle_marker(struct phase_reader *reader, struct record_cursor *cursor)
{
	static const enum marker_status statuses[] = {
		[PT_UNMATCHED] = MARKER_UNMATCHED,
		[PT_REFUSED] = MARKER_REFUSED,
		[PT_HOOKED] = MARKER_NEVER_CALLED,
	};
	const struct pt_marker *record = cursor->fixed;
	const char *pattern = take_string(&reader->run->strings, &cursor->rest);
	const char *reason = take_name(&reader->run->strings, &cursor->rest);

	if (!pattern || record->outcome >= COUNT_OF(statuses))
		return;

	if (record->outcome == PT_HOOKED)
		note_crash(reader->run, cursor->process, "--marker");

	struct marker *marker = marker_of(reader, pattern);
	enum marker_status status = statuses[record->outcome];
	enum marker_status best = MIN(marker->status, MARKER_NEVER_CALLED);

	if (status > best || (status == best && !marker->reason))
		marker->reason = reason;
	marker->status = MAX(marker->status, status);
}

void handle_marker_calls(struct phase_reader *reader,
                         struct record_cursor *cursor)
{
	const struct pt_marker_calls *record = cursor->fixed;
	const char *pattern = take_string(&reader->run->strings, &cursor->rest);
	int64_t calls = checked_value(record->calls);

	if (!pattern || calls <= 0)
		return;

	uint64_t key = image_key(cursor, record->thread);
	uint32_t fresh = (uint32_t)reader->calls.count;
	uint32_t index = map_get_or_put(
		&reader->callers, hash_combine(key, (uintptr_t)pattern), fresh);
	if (index == fresh)
		VECTOR_PUSH(&reader->calls, 0);

	struct marker *marker = marker_of(reader, pattern);
	int64_t *earlier = &reader->calls.items[index];
	if (calls > *earlier) {
		marker->calls = measure_add(marker->calls, calls - *earlier);
		*earlier = calls;
	}
	marker->status = MARKER_FIRED;
}
