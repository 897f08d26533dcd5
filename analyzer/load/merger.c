#include "load/merger.h"

#include "base/text.h"
#include "load/placement.h"
#include "load/timeline.h"
#include "model/nesting.h"

static const char *kept(struct merger *merger, const char *text)
{
	return pool_intern(&merger->run->strings, text);
}

static void add(struct merger *merger, struct run *run, struct piece piece)
{
	if (merger->run) {
		piece.path = kept(merger, piece.path);
		piece.host = kept(merger, piece.host);
		piece.producer.unit = kept(merger, piece.producer.unit);
		piece.part = run_append(merger->run, run);
	} else {
		merger->run = run;
	}
	VECTOR_PUSH(&merger->pieces.list, piece);
}

/* The first trace speaks for the run, whatever profiles came before it. */
static void describe_as(struct merger *merger, const struct run *trace)
{
	struct run *run = merger->run;
	size_t words = 0;

	while (trace->command[words])
		words++;
	run->command = run_strings(run, trace->command, words);
	run->source = kept(merger, trace->source);
	run->host = kept(merger, trace->host);
	run->cwd = kept(merger, trace->cwd);
	run->cpu_ns = trace->cpu_ns;
	run->launched = trace->launched;
}

/* Several traces share what they agree on. */
static void reconcile(struct run *run, const struct run *trace)
{
	run->command = no_strings;
	run->launched = false;
	if (!text_equal(run->host, trace->host))
		run->host = NULL;
	if (!text_equal(run->cwd, trace->cwd))
		run->cwd = NULL;
	run->cpu_ns = known(run->cpu_ns) && known(trace->cpu_ns)
	                      ? measure_add(run->cpu_ns, trace->cpu_ns)
	                      : UNKNOWN;
}

/* The first failure is that of the whole. */
static void add_outcome(struct run *run, const struct run *trace)
{
	if (run->exit_code <= 0 && run->signal == 0) {
		run->exit_code = trace->exit_code;
		run->signal = trace->signal;
	}
	run->damaged_bytes =
		measure_add(run->damaged_bytes, trace->damaged_bytes);
	run->unfinished = run->unfinished || trace->unfinished;
	run->traced = true;
}

void merger_add_trace(struct merger *merger, struct run *run)
{
	struct piece piece = piece_of(run);

	if (merger->run) {
		if (merger->traces == 0)
			describe_as(merger, run);
		else
			reconcile(merger->run, run);
		add_outcome(merger->run, run);
	}
	piece.traced = true;
	merger->traces++;
	add(merger, run, piece);
}

void merger_add_profile(struct merger *merger, const struct profile *profile,
                        int64_t written_ns)
{
	struct piece piece = piece_of(profile->run);

	piece.producer = profile->producer;
	piece.written_ns = written_ns;
	if (!merger->run)
		merger->description = profile->description;
	add(merger, profile->run, piece);
}

/* Each machine counts once, and its processes say which it was. */
static void tell_hosts_apart(struct run *run, const struct pieces *pieces)
{
	struct map seen = { 0 };

	run->cores = 0;
	FOR_EACH (piece, &pieces->list) {
		uint64_t host = (uintptr_t)piece->host;
		if (piece->cores && map_get(&seen, host) == NONE) {
			map_put(&seen, host, true);
			run->cores += piece->cores;
		}
		FOR_IDS (id, piece->part.processes) {
			struct process *process = run_process(run, id);
			if (!process->host)
				process->host = piece->host;
		}
	}
	map_release(&seen);
}

/* With no process to take a unit from, phases take their profile's. */
static void name_units(struct run *run, const struct piece *piece)
{
	if (piece->placed || !piece->producer.unit)
		return;
	FOR_IDS (id, piece->part.phases) {
		struct phase *phase = &run->phases.items[id];
		if (!phase->unit)
			phase->unit = piece->producer.unit;
	}
}

static bool is_mixed(const struct merger *merger)
{
	return merger->traces > 0 && merger->traces < merger->pieces.list.count;
}

static void combine(struct merger *merger)
{
	struct run *run = merger->run;

	tell_hosts_apart(run, &merger->pieces);
	timeline_lay_traces(run, &merger->pieces);
	if (is_mixed(merger))
		place_profiles(run, &merger->pieces);
	timeline_lay_profiles(run, &merger->pieces);
	if (merger->traces == 0)
		run->cpu_ns = UNKNOWN;
	if (merger->traces > 1)
		run_sort_samples(run);
}

struct run *merger_finish(struct merger *merger)
{
	struct run *run = merger->run;

	if (merger->pieces.list.count > 1)
		combine(merger);
	else if (merger->description)
		run_note(run, "%s", merger->description);
	FOR_EACH (piece, &merger->pieces.list)
		name_units(run, piece);
	if (is_mixed(merger)) {
		phases_nest_merged(run);
		run_unify_threads(run);
	}
	merger->run = NULL;
	merger_release(merger);
	return run;
}

void merger_release(struct merger *merger)
{
	run_free(merger->run);
	VECTOR_RELEASE(&merger->pieces.list);
	*merger = (struct merger){ 0 };
}
