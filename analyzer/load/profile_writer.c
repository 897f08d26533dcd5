/*
 * Finds the process that wrote a profile. We look for the profile's pid, then
 * for a tool that writes such profiles and whose output is named like the
 * profile, then for that tool alone. Times rule a candidate out or add to its
 * score.
 */

#include "load/profile_writer.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

#include <fnmatch.h>

/* Bits of a score, from the weakest sign to the strongest. */
enum match_score {
	TOOL_FITS = 1 << 0,
	FILE_DATE_FITS = 1 << 1,
	CLOCK_FITS = 1 << 2,
	NAME_FITS = 1 << 3,
	PID_FITS = 1 << 4,
};

struct writer_entry {
	uint32_t process;
	uint32_t next; /* entry with the same key */
	const struct merge_input *trace;
};

/* The traces' processes by pid, by tool, and by tool and output name. */
struct writer_index {
	const struct run *run;
	const struct merge_inputs *inputs;
	VECTOR(struct writer_entry) entries;
	struct map first_by_key;
	struct map indexed_tools; /* the tool lists seen so far */
};

struct writer_match {
	struct writer_entry best;
	unsigned score;
	bool tied;
};

/* `a/demo.c.o`, `demo.json` and `demo.c` all have the stem `demo`. */
static uint64_t stem_key(const char *path)
{
	const char *name = path_name(path);

	return hash_bytes('s', name, strcspn(name, "."));
}

static const char *output_of(const struct process *process)
{
	for (const char *const *arg = process->args; *arg; arg++) {
		if (strcmp(*arg, "-o") == 0)
			return arg[1];
	}
	return NULL;
}

static bool matches_any_glob(const char *tool, const char *globs)
{
	struct buffer glob = { 0 };
	bool found = false;

	while (*globs && !found) {
		size_t length = strcspn(globs, " ");
		buffer_truncate(&glob, 0);
		buffer_add(&glob, globs, length);
		found = fnmatch(buffer_text(&glob), tool, 0) == 0;
		globs += length + (globs[length] == ' ');
	}
	buffer_release(&glob);
	return found;
}

static void add_entry(struct writer_index *index, uint64_t key,
                      uint32_t process, const struct merge_input *trace)
{
	uint32_t next = map_get(&index->first_by_key, key);

	map_put(&index->first_by_key, key, (uint32_t)index->entries.count);
	VECTOR_PUSH(&index->entries,
	            (struct writer_entry){ process, next, trace });
}

static uint64_t pid_key(int32_t pid)
{
	return hash_combine('p', (uint64_t)pid);
}

static bool does_the_work(const struct process *process)
{
	return !process->forked && process->role != ROLE_PROBE &&
	       process->role != ROLE_DRIVER &&
	       process->role != ROLE_PREPROCESS && process->successor == NONE;
}

static void index_tools(struct writer_index *index,
                        const struct merge_input *trace, const char *tools,
                        uint64_t tools_hash)
{
	struct map tool_matches = { 0 };

	FOR_IDS (id, trace->part.processes) {
		const struct process *process = run_process(index->run, id);
		uint64_t tool = (uintptr_t)process->tool;
		if (map_get(&tool_matches, tool) == NONE)
			map_put(&tool_matches, tool,
			        matches_any_glob(process->tool, tools));
		if (!map_get(&tool_matches, tool) || !does_the_work(process))
			continue;

		const char *output = output_of(process);
		add_entry(index, tools_hash, id, trace);
		if (output)
			add_entry(index, tools_hash ^ stem_key(output), id,
			          trace);
		if (process->unit)
			add_entry(index, tools_hash ^ stem_key(process->unit),
			          id, trace);
	}
	map_release(&tool_matches);
}

/* Indexes the processes that run one of `tools`, once. Returns their key. */
static uint64_t tools_key(struct writer_index *index, const char *tools)
{
	uint64_t tools_hash = hash_string('t', tools);

	if (map_get(&index->indexed_tools, tools_hash) != NONE)
		return tools_hash;
	map_put(&index->indexed_tools, tools_hash, true);
	FOR_EACH (trace, &index->inputs->list) {
		if (trace->traced)
			index_tools(index, trace, tools, tools_hash);
	}
	return tools_hash;
}

/* Adds the time bits to `score`. Returns 0 if the times do not fit. */
static unsigned score_by_times(const struct merge_input *profile,
                               const struct process *process,
                               const struct merge_input *trace, unsigned score)
{
	int64_t from = process->start_ns - trace->offset_ns - CLOCK_SLACK_NS;
	int64_t to = process->end_ns - trace->offset_ns + CLOCK_SLACK_NS;
	int64_t began = profile_start_in_trace(profile, trace);
	int64_t written = measure_subtract(profile->written_ns, trace->unix_ns);

	if (profile->span_ns > to - from)
		return 0;
	if (known(began))
		return began >= from && began <= to - profile->span_ns
		               ? score | CLOCK_FITS
		               : 0;
	if (!known(written))
		return score;
	if (written < from)
		return 0;
	return written <= to ? score | FILE_DATE_FITS : score;
}

static void try_candidates(const struct writer_index *index,
                           const struct merge_input *profile, uint64_t key,
                           unsigned base_score, struct writer_match *match)
{
	for (uint32_t at = map_get(&index->first_by_key, key);
	     at < index->entries.count; at = index->entries.items[at].next) {
		struct writer_entry entry = index->entries.items[at];
		const struct process *process =
			run_process(index->run, entry.process);
		unsigned score = score_by_times(profile, process, entry.trace,
		                                base_score);

		/* Of an exec chain, only the last image can be the writer. */
		if (score == 0 || process->successor != NONE)
			continue;
		if (score > match->score)
			*match = (struct writer_match){ entry, score, false };
		else if (score == match->score &&
		         entry.process != match->best.process)
			match->tied = true;
	}
}

static struct writer_match find_writer(struct writer_index *index,
                                       const struct merge_input *profile)
{
	const struct producer *producer = &profile->producer;
	struct writer_match match = { 0 };

	if (producer->pid)
		try_candidates(index, profile, pid_key(producer->pid), PID_FITS,
		               &match);
	if (match.score)
		return match;

	uint64_t tools_hash = tools_key(index, producer->tools);
	try_candidates(index, profile, tools_hash ^ stem_key(profile->path),
	               NAME_FITS, &match);
	if (!match.score)
		try_candidates(index, profile, tools_hash, TOOL_FITS, &match);

	/* If the profile's pid fits no process, a date is not enough. */
	if (producer->pid && match.score < CLOCK_FITS)
		match.score = 0;
	return match;
}

/* Happens with both of rustc's profiles, or with a profile and --phases. */
static bool has_duplicate_phases(const struct run *run,
                                 const struct merge_inputs *inputs)
{
	struct map first_input = { 0 };
	bool twice = false;

	for (uint32_t at = 0; at < inputs->list.count && !twice; at++) {
		FOR_IDS (id, inputs->list.items[at].part.phases) {
			const struct phase *phase = &run->phases.items[id];
			uint64_t key =
				hash_combine(hash_combine(0, phase->process),
			                     (uintptr_t)phase->name);

			twice = twice ||
			        (phase->process != NONE &&
			         map_get_or_put(&first_input, key, at) != at);
		}
	}
	map_release(&first_input);
	return twice;
}

void attach_profiles(struct run *run, struct merge_inputs *inputs)
{
	struct writer_index index = { .run = run, .inputs = inputs };
	size_t unattached = 0;

	FOR_EACH (input, &inputs->list) {
		FOR_IDS (id, input->part.processes)
			add_entry(&index, pid_key(run_process(run, id)->pid),
			          id, input);
	}
	FOR_EACH (input, &inputs->list) {
		if (input->traced)
			continue;

		struct writer_match match = { 0 };
		if (!input->producer.several)
			match = find_writer(&index, input);
		if (match.score && !match.tied)
			attach_profile(run, input, match.best.trace,
			               match.best.process);
		else
			unattached++;
	}
	if (unattached > 0)
		run_note(run,
		         "%zu profile%s could not be matched to one process of "
		         "the trace.",
		         unattached, unattached == 1 ? "" : "s");
	if (has_duplicate_phases(run, inputs))
		run_note(run, "Several files time the same phases of a "
		              "process, so those phases may count twice.");
	VECTOR_RELEASE(&index.entries);
	map_release(&index.first_by_key);
	map_release(&index.indexed_tools);
}
