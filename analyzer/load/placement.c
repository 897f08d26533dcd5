#include "load/placement.h"

#include "base/buffer.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"

#include <fnmatch.h>

/* The more of these hold for a process, the likelier it wrote the profile. */
enum evidence {
	TOOL_FITS = 1 << 0,
	WRITTEN_MEANWHILE = 1 << 1,
	CLOCK_FITS = 1 << 2,
	NAME_FITS = 1 << 3,
	PID_FITS = 1 << 4,
};

struct suspect {
	uint32_t process;
	uint32_t next; /* under the same key */
	const struct piece *trace;
};

/* The traces' processes, by pid, by name of output and by kind of tool. */
struct index {
	const struct run *run;
	const struct pieces *pieces;
	VECTOR(struct suspect) suspects;
	struct map latest;
	struct map kinds; /* the lists of tools that have been entered */
};

struct verdict {
	struct suspect best;
	unsigned evidence;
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

static bool is_among(const char *tool, const char *globs)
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

static void enter(struct index *index, uint64_t key, uint32_t process,
                  const struct piece *trace)
{
	uint32_t next = map_get(&index->latest, key);

	map_put(&index->latest, key, (uint32_t)index->suspects.count);
	VECTOR_PUSH(&index->suspects, (struct suspect){ process, next, trace });
}

static uint64_t pid_key(int32_t pid)
{
	return hash_combine('p', (uint64_t)pid);
}

static void enter_pids(struct index *index, const struct piece *trace)
{
	FOR_IDS (id, trace->part.processes)
		enter(index, pid_key(run_process(index->run, id)->pid), id,
		      trace);
}

static bool does_the_work(const struct process *process)
{
	return !process->forked && process->role != ROLE_PROBE &&
	       process->role != ROLE_DRIVER &&
	       process->role != ROLE_PREPROCESS && process->successor == NONE;
}

static void enter_tools(struct index *index, const struct piece *trace,
                        const char *tools, uint64_t kind)
{
	struct map answers = { 0 };

	FOR_IDS (id, trace->part.processes) {
		const struct process *process = run_process(index->run, id);
		uint64_t tool = (uintptr_t)process->tool;
		if (map_get(&answers, tool) == NONE)
			map_put(&answers, tool, is_among(process->tool, tools));
		if (!map_get(&answers, tool) || !does_the_work(process))
			continue;

		const char *output = output_of(process);
		enter(index, kind, id, trace);
		if (output)
			enter(index, kind ^ stem_key(output), id, trace);
		if (process->unit)
			enter(index, kind ^ stem_key(process->unit), id, trace);
	}
	map_release(&answers);
}

/* Returns the key of the processes that run one of `tools`. */
static uint64_t kind_key(struct index *index, const char *tools)
{
	uint64_t kind = hash_string('t', tools);

	if (map_get(&index->kinds, kind) != NONE)
		return kind;
	map_put(&index->kinds, kind, true);
	FOR_EACH (trace, &index->pieces->list) {
		if (trace->traced)
			enter_tools(index, trace, tools, kind);
	}
	return kind;
}

/* Adds what the times say to `evidence`. Returns 0 if they rule it out. */
static unsigned weigh(const struct piece *profile,
                      const struct process *process, const struct piece *trace,
                      unsigned evidence)
{
	int64_t from = process->start_ns - trace->offset_ns - CLOCK_SLACK_NS;
	int64_t to = process->end_ns - trace->offset_ns + CLOCK_SLACK_NS;
	int64_t began = piece_start_within(profile, trace);
	int64_t written = measure_subtract(profile->written_ns, trace->unix_ns);

	if (profile->extent_ns > to - from)
		return 0;
	if (known(began))
		return began >= from && began <= to - profile->extent_ns
		               ? evidence | CLOCK_FITS
		               : 0;
	if (!known(written))
		return evidence;
	if (written < from)
		return 0;
	return written <= to ? evidence | WRITTEN_MEANWHILE : evidence;
}

static void question(const struct index *index, const struct piece *profile,
                     uint64_t key, unsigned given, struct verdict *verdict)
{
	for (uint32_t at = map_get(&index->latest, key);
	     at < index->suspects.count; at = index->suspects.items[at].next) {
		struct suspect suspect = index->suspects.items[at];
		const struct process *process =
			run_process(index->run, suspect.process);
		unsigned evidence =
			weigh(profile, process, suspect.trace, given);

		/* Of the images with one pid, the last one does the work. */
		if (evidence == 0 || process->successor != NONE)
			continue;
		if (evidence > verdict->evidence)
			*verdict = (struct verdict){ suspect, evidence, false };
		else if (evidence == verdict->evidence &&
		         suspect.process != verdict->best.process)
			verdict->tied = true;
	}
}

static struct verdict find_writer(struct index *index,
                                  const struct piece *profile)
{
	const struct producer *producer = &profile->producer;
	struct verdict verdict = { 0 };

	if (producer->pid)
		question(index, profile, pid_key(producer->pid), PID_FITS,
		         &verdict);
	if (verdict.evidence)
		return verdict;

	uint64_t kind = kind_key(index, producer->tools);
	question(index, profile, kind ^ stem_key(profile->path), NAME_FITS,
	         &verdict);
	if (!verdict.evidence)
		question(index, profile, kind, TOOL_FITS, &verdict);

	/* A file's date is too little to outweigh a pid that fits nothing. */
	if (producer->pid && verdict.evidence < CLOCK_FITS)
		verdict.evidence = 0;
	return verdict;
}

/* As when rustc writes both its profiles, or one besides what --phases hooks.
 */
static bool some_phase_is_told_twice(const struct run *run,
                                     const struct pieces *pieces)
{
	struct map tellers = { 0 };
	bool twice = false;

	for (uint32_t at = 0; at < pieces->list.count && !twice; at++) {
		FOR_IDS (id, pieces->list.items[at].part.phases) {
			const struct phase *phase = &run->phases.items[id];
			uint64_t key =
				hash_combine(hash_combine(0, phase->process),
			                     (uintptr_t)phase->name);

			twice = twice ||
			        (phase->process != NONE &&
			         map_get_or_put(&tellers, key, at) != at);
		}
	}
	map_release(&tellers);
	return twice;
}

void place_profiles(struct run *run, struct pieces *pieces)
{
	struct index index = { .run = run, .pieces = pieces };
	size_t unplaced = 0;

	FOR_EACH (piece, &pieces->list)
		enter_pids(&index, piece);
	FOR_EACH (piece, &pieces->list) {
		if (piece->traced)
			continue;

		struct verdict verdict = { 0 };
		if (!piece->producer.several)
			verdict = find_writer(&index, piece);
		if (verdict.evidence && !verdict.tied)
			piece_place(run, piece, verdict.best.trace,
			            verdict.best.process);
		else
			unplaced++;
	}
	if (unplaced > 0)
		run_note(run, "%zu %s to no single process of the trace.",
		         unplaced,
		         unplaced == 1 ? "profile could be tied"
		                       : "profiles could be tied");
	if (some_phase_is_told_twice(run, pieces))
		run_note(run,
		         "Several files time the same phases of a process, "
		         "which may so count twice.");
	VECTOR_RELEASE(&index.suspects);
	map_release(&index.latest);
	map_release(&index.kinds);
}
