#include "load/merger.h"

#include "base/sort.h"
#include "base/text.h"
#include "load/profile_writer.h"
#include "load/timeline.h"
#include "model/nesting.h"

static const char *intern(struct merger *merger, const char *text)
{
	return pool_intern(&merger->run->strings, text);
}

static void add(struct merger *merger, struct run *run,
                struct merge_input input)
{
	if (merger->run) {
		input.path = intern(merger, input.path);
		input.host = intern(merger, input.host);
		input.producer.unit = intern(merger, input.producer.unit);
		input.part = run_append(merger->run, run);
	} else {
		merger->run = run;
	}
	VECTOR_PUSH(&merger->inputs.list, input);
}

/* The first trace describes the run, even if profiles came before it. */
static void describe_by_first_trace(struct merger *merger,
                                    const struct run *trace)
{
	struct run *run = merger->run;
	size_t words = 0;

	while (trace->command[words])
		words++;
	run->command = run_strings(run, trace->command, words);
	run->source = intern(merger, trace->source);
	run->host = intern(merger, trace->host);
	run->cwd = intern(merger, trace->cwd);
	run->label = intern(merger, trace->label);
	run->uid = trace->uid;
	run->cpu_ns = trace->cpu_ns;
	run->machine = trace->machine;
	run->trace_parent = trace->trace_parent;
	run->launched = trace->launched;
}

/* The traces may have run side by side, so their times cannot be added. */
static void keep_common_limits(struct machine *machine,
                               const struct machine *other, bool same_host)
{
	if (!same_host || machine->quota_millicores != other->quota_millicores)
		machine->quota_millicores = UNKNOWN;
	if (machine->memory_limit_bytes != other->memory_limit_bytes)
		machine->memory_limit_bytes = UNKNOWN;
	machine->oom_kills = measure_add(machine->oom_kills, other->oom_kills);
	machine->oom_is_guess |= other->oom_is_guess;
	machine->idle_ns = UNKNOWN;
	machine->waiters_cores =
		MAX(machine->waiters_cores, other->waiters_cores);
	machine->stopped_ns = MAX(machine->stopped_ns, other->stopped_ns);
}

/* With several traces, the run keeps only the fields that they agree on. */
static void keep_common_fields(struct run *run, const struct run *trace)
{
	run->command = no_strings;
	run->launched = false;
	keep_common_limits(&run->machine, &trace->machine,
	                   text_equal(run->host, trace->host));
	if (!text_equal(run->host, trace->host))
		run->host = NULL;
	if (!text_equal(run->label, trace->label))
		run->label = NULL;
	if (!text_equal(run->cwd, trace->cwd))
		run->cwd = NULL;
	run->cpu_ns = known(run->cpu_ns) && known(trace->cpu_ns)
	                      ? measure_add(run->cpu_ns, trace->cpu_ns)
	                      : UNKNOWN;
}

/* The merged run fails with the status of the first trace that failed. */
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
	struct merge_input input = merge_input_of(run);

	if (merger->run) {
		if (merger->traces == 0)
			describe_by_first_trace(merger, run);
		else
			keep_common_fields(merger->run, run);
		add_outcome(merger->run, run);
	}
	input.traced = true;
	input.launched = run->launched;
	merger->traces++;
	add(merger, run, input);
}

void merger_add_profile(struct merger *merger, const struct profile *profile,
                        int64_t written_ns)
{
	struct merge_input input = merge_input_of(profile->run);

	input.producer = profile->producer;
	input.written_ns = written_ns;
	if (!merger->run)
		merger->description = profile->description;
	add(merger, profile->run, input);
}

/* Adds up the cores of the distinct hosts, and gives each process its host. */
static void count_hosts(struct run *run, const struct merge_inputs *inputs)
{
	struct map seen = { 0 };

	run->cores = 0;
	FOR_EACH (input, &inputs->list) {
		uint64_t host = (uintptr_t)input->host;
		if (input->cores && map_get(&seen, host) == NONE) {
			map_put(&seen, host, true);
			run->cores += input->cores;
		}
		FOR_IDS (id, input->part.processes) {
			struct process *process = run_process(run, id);
			if (!process->host)
				process->host = input->host;
		}
	}
	map_release(&seen);
}

/* Phases that belong to no process take the unit of their profile. */
static void name_units(struct run *run, const struct merge_input *input)
{
	if (input->attached || !input->producer.unit)
		return;
	FOR_IDS (id, input->part.phases) {
		struct phase *phase = &run->phases.items[id];
		if (!phase->unit)
			phase->unit = input->producer.unit;
	}
}

static bool is_mixed(const struct merger *merger)
{
	return merger->traces > 0 && merger->traces < merger->inputs.list.count;
}

/*
 * The library alone may write one build into several files, as on several
 * machines. Those overlap in time, and none comes from `phasetrace run`.
 */
static bool are_one_build(const struct merge_inputs *inputs)
{
	VECTOR(struct keyed) traces = { 0 };
	bool related = true;
	int64_t end_ns = 0;

	for (uint32_t i = 0; i < inputs->list.count; i++) {
		if (inputs->list.items[i].traced)
			VECTOR_PUSH(
				&traces,
				(struct keyed){ inputs->list.items[i].offset_ns,
			                        i });
	}
	sort_by_key(traces.items, traces.count);
	FOR_EACH (trace, &traces) {
		const struct merge_input *input =
			&inputs->list.items[trace->index];

		if (input->launched ||
		    (trace > traces.items && input->offset_ns >= end_ns))
			related = false;
		end_ns = MAX(end_ns, input->offset_ns + input->span_ns);
	}
	VECTOR_RELEASE(&traces);
	return related;
}

static void combine(struct merger *merger)
{
	struct run *run = merger->run;

	count_hosts(run, &merger->inputs);
	timeline_lay_traces(run, &merger->inputs);
	if (is_mixed(merger))
		attach_profiles(run, &merger->inputs);
	timeline_lay_profiles(run, &merger->inputs);
	if (merger->traces == 0)
		run->cpu_ns = UNKNOWN;
	if (merger->traces > 1)
		run_sort_samples(run);
	run->unrelated = merger->traces > 1 && !are_one_build(&merger->inputs);
	if (run->unrelated)
		run_note(run,
		         "These %zu traces are of separate builds. Their times "
		         "are added up, and they have no common critical path.",
		         merger->traces);
}

struct run *merger_finish(struct merger *merger)
{
	struct run *run = merger->run;

	if (merger->inputs.list.count > 1)
		combine(merger);
	else if (merger->description)
		run_note(run, "%s", merger->description);
	FOR_EACH (input, &merger->inputs.list)
		name_units(run, input);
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
	VECTOR_RELEASE(&merger->inputs.list);
	*merger = (struct merger){ 0 };
}
