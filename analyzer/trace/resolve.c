/* The last step: from the tree of images to a finished run. */

#include "trace/measurements.h"
#include "trace/order.h"
#include "trace/response.h"

#include <sys/wait.h>

static const struct origin *origin_of(const struct evidence *evidence,
                                      uint32_t index)
{
	uint32_t origin = image_at(evidence, index)->origin;

	return origin == NONE ? NULL : &evidence->origins.items[origin];
}

/* A fork has no strings of its own, and a host is named only where it changes.
 */
static void inherit_strings(struct evidence *evidence, uint32_t index)
{
	struct process *process = process_at(evidence, index);
	const struct process *parent =
		run_process(evidence->run, process->parent);
	const struct origin *origin = origin_of(evidence, index);

	process->host = parent   ? parent->host
	                : origin ? origin->host
	                         : evidence->run->host;
	if (process->forked && parent) {
		process->exe = parent->exe;
		process->invoked = parent->invoked;
		process->cwd = parent->cwd;
		process->argv = parent->argv;
		process->args = parent->args;
	} else if (evidence->response_files.count > 0) {
		expand_response_files(evidence, index);
	}
}

static void describe_launched(struct evidence *evidence)
{
	struct run *run = evidence->run;
	int64_t end_ns = evidence->last_sign_ns;

	run->monotonic_ns = bounded(evidence->begin.stamp.time_ns);
	run->unix_ns = (int64_t)(evidence->begin.unix_ns & INT64_MAX);
	run->cores = (int)MIN(evidence->begin.cores, UINT16_MAX);
	run->unfinished = !evidence->has_end;
	if (evidence->has_end) {
		int status = (int)evidence->end.status;
		end_ns = bounded(evidence->end.stamp.time_ns);
		run->cpu_ns = bounded(evidence->end.cpu_ns);
		run->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
		run->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	}
	run->wall_ns = MAX(end_ns - run->monotonic_ns, 0);
}

static const struct process *last_of_chain(const struct evidence *evidence,
                                           uint32_t index)
{
	return process_at(
		evidence,
		life_at(evidence, image_at(evidence, index)->life)->last);
}

/* Sets the time during which any root ran. Returns how many there are. */
static size_t time_roots(struct evidence *evidence)
{
	struct run *run = evidence->run;
	int64_t reached_ns = 0;
	size_t roots = 0;

	run->wall_ns = 0;
	FOR_EACH (root, &run->processes) {
		if (root->parent != NONE)
			continue;

		int64_t end_ns =
			last_of_chain(evidence, process_id(run, root))->end_ns;
		run->wall_ns +=
			MAX(end_ns - MAX(root->start_ns, reached_ns), 0);
		reached_ns = MAX(reached_ns, end_ns);
		roots++;
	}
	return roots;
}

static void describe_unlaunched(struct evidence *evidence)
{
	struct run *run = evidence->run;

	run->monotonic_ns = evidence->last_sign_ns;
	if (run->processes.count == 0)
		return;

	const struct process *first = process_at(evidence, 0);
	const struct origin *origin = origin_of(evidence, 0);
	run->monotonic_ns = first->start_ns;
	run->host = first->host;
	run->cwd = first->cwd;
	if (origin) {
		run->unix_ns = (int64_t)(origin->record.unix_ns & INT64_MAX);
		run->cores = (int)MIN(origin->record.cores, UINT16_MAX);
	}
	if (time_roots(evidence) == 1) {
		run->command = first->argv;
		run->exit_code = last_of_chain(evidence, 0)->exit_code;
		run->signal = last_of_chain(evidence, 0)->signal;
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

static void load_inner(struct evidence *evidence)
{
	struct trace_ids ids = { 0 };

	for (uint32_t index = 0; index < evidence->images.count; index++)
		map_put(&ids.images, image_at(evidence, index)->id, index);
	FOR_EACH (image, &evidence->superseded)
		map_put(&ids.images, (uint64_t)image->key, image->index);
	FOR_EACH (life, &evidence->lives)
		map_put(&ids.spawns,
		        hash_combine(life->parent_id, (uint64_t)life->start_ns),
		        life->first);

	inner_load(evidence->run, &ids, evidence->inner.items,
	           evidence->inner.count);
	map_release(&ids.images);
	map_release(&ids.spawns);
}

void evidence_settle(struct evidence *evidence)
{
	struct run *run = evidence->run;

	map_release(&evidence->images_by_id);
	order_images(evidence);
	for (uint32_t index = 0; index < evidence->images.count; index++)
		inherit_strings(evidence, index);

	run->cpu_ns = resolve_measurements(evidence);
	if (run->launched)
		describe_launched(evidence);
	else
		describe_unlaunched(evidence);
	count_from_start(run);
	if (evidence->inner.count > 0)
		load_inner(evidence);
}
