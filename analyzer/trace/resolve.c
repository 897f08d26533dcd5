/* Pass 3: turns the tree of images into a finished run. */

#include "trace/file_records.h"
#include "trace/graph_records.h"
#include "trace/machine.h"
#include "trace/measurements.h"
#include "trace/order.h"
#include "trace/phases/large_compiles.h"
#include "trace/response.h"

#include <sys/wait.h>

/* A fork's START has no strings, and the host is recorded only for roots. */
static void inherit_strings(struct trace_state *state, uint32_t index)
{
	struct process *process = process_at(state, index);
	const struct process *parent = run_process(state->run, process->parent);
	const struct origin_record *origin = origin_of(state, index);

	process->host = parent   ? parent->host
	                : origin ? origin->host
	                         : state->run->host;
	if (process->forked && parent) {
		process->notes_files = parent->notes_files;
		process->exe = parent->exe;
		process->invoked = parent->invoked;
		process->cwd = parent->cwd;
		process->argv = parent->argv;
		process->args = parent->args;
	} else if (state->response_files.count > 0) {
		expand_response_files(state, index);
	}
}

static void describe_launched(struct trace_state *state)
{
	struct run *run = state->run;
	int64_t end_ns = state->last_record_ns;

	run->monotonic_ns = bounded(state->begin.stamp.time_ns);
	run->unix_ns = (int64_t)(state->begin.unix_ns & INT64_MAX);
	run->cores = (int)MIN(state->begin.cores, UINT16_MAX);
	run->unfinished = !state->has_end;
	if (state->has_end) {
		int status = (int)state->end.status;
		end_ns = bounded(state->end.stamp.time_ns);
		run->cpu_ns = bounded(state->end.cpu_ns);
		run->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
		run->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	}
	run->wall_ns = MAX(end_ns - run->monotonic_ns, 0);
}

static const struct process *last_of_chain(const struct trace_state *state,
                                           uint32_t index)
{
	return process_at(
		state,
		lifetime_at(state, image_at(state, index)->lifetime)->last);
}

/* Sets wall_ns to the time in which any root ran. Returns the root count. */
static size_t time_roots(struct trace_state *state)
{
	struct run *run = state->run;
	int64_t reached_ns = 0;
	size_t roots = 0;

	run->wall_ns = 0;
	FOR_EACH (root, &run->processes) {
		if (root->parent != NONE)
			continue;

		int64_t end_ns =
			last_of_chain(state, process_id(run, root))->end_ns;
		run->wall_ns +=
			MAX(end_ns - MAX(root->start_ns, reached_ns), 0);
		reached_ns = MAX(reached_ns, end_ns);
		roots++;
	}
	return roots;
}

static void describe_unlaunched(struct trace_state *state)
{
	struct run *run = state->run;

	run->monotonic_ns = state->last_record_ns;
	if (run->processes.count == 0)
		return;

	const struct process *first = process_at(state, 0);
	const struct origin_record *origin = origin_of(state, 0);
	run->monotonic_ns = first->start_ns;
	run->host = first->host;
	run->cwd = first->cwd;
	if (origin) {
		run->unix_ns = (int64_t)(origin->record.unix_ns & INT64_MAX);
		run->cores = (int)MIN(origin->record.cores, UINT16_MAX);
	}
	if (time_roots(state) == 1) {
		run->command = first->argv;
		run->exit_code = last_of_chain(state, 0)->exit_code;
		run->signal = last_of_chain(state, 0)->signal;
	}
}

static void count_from_start(struct run *run)
{
	int64_t zero = run->monotonic_ns;

	FOR_EACH (process, &run->processes) {
		process->start_ns = MAX(process->start_ns - zero, 0);
		process->end_ns = MAX(process->end_ns - zero, 0);
	}
	FOR_EACH (sample, &run->samples)
		sample->time_ns = MAX(sample->time_ns - zero, 0);
}

static void load_kept_records(struct trace_state *state)
{
	struct trace_ids ids = { 0 };

	for (uint32_t index = 0; index < state->images.count; index++)
		map_put(&ids.images, image_at(state, index)->id, index);
	FOR_EACH (image, &state->superseded)
		map_put(&ids.images, (uint64_t)image->key, image->index);
	FOR_EACH (lifetime, &state->lifetimes)
		map_put(&ids.spawns,
		        hash_combine(lifetime->parent_id,
		                     (uint64_t)lifetime->start_ns),
		        lifetime->first);

	if (state->totals_suffice)
		large_compiles_load(state->run, &ids,
		                    state->phase_records.items,
		                    state->phase_records.count);
	if (state->phase_records.count > 0)
		phase_records_load(state->run, &ids, state->phase_records.items,
		                   state->phase_records.count);
	graph_records_load(state->run, &ids, state->graph_records.items,
	                   state->graph_records.count);
	if (state->file_records.count > 0)
		file_records_load(state, &ids);
	map_release(&ids.images);
	map_release(&ids.spawns);
}

static void keep_image_ids(struct trace_state *state)
{
	uint64_t *ids =
		ARENA_NEW(&state->run->arena, uint64_t, state->images.count);

	for (uint32_t index = 0; index < state->images.count; index++)
		ids[index] = image_at(state, index)->id;
	state->run->image_ids = ids;
}

void resolve_run(struct trace_state *state)
{
	struct run *run = state->run;

	map_release(&state->images_by_id);
	order_images(state);
	for (uint32_t index = 0; index < state->images.count; index++)
		inherit_strings(state, index);

	run->cpu_ns = resolve_measurements(state);
	resolve_machine(state);
	if (run->launched)
		describe_launched(state);
	else
		describe_unlaunched(state);
	count_from_start(run);
	keep_image_ids(state);
	if (state->phase_records.count + state->graph_records.count +
	            state->file_records.count >
	    0)
		load_kept_records(state);
}
