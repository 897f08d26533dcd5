/* Memory over time: from the sampler, or else from what the processes said. */

#include "analysis/totals/memory_use.h"
#include "base/heap.h"
#include "base/memory.h"
#include "model/chain.h"
#include "model/walk.h"

struct replay {
	const struct run *run;
	memory_observer *observe;
	void *context;

	int64_t *bytes;             /* by process */
	uint32_t *running_children; /* by process; only for an estimate */
	struct heap ends;
	size_t next_sample;
	/* Held back until it is known whether its moment has another. */
	struct memory_change last;
};

static void show_last(struct replay *replay, bool settled)
{
	if (replay->last.process == NONE)
		return;
	replay->last.settled = settled;
	replay->observe(&replay->last, replay->context);
	replay->last.process = NONE;
}

static void hold(struct replay *replay, int64_t time_ns, uint32_t process,
                 int64_t bytes)
{
	struct memory_change *last = &replay->last;
	int64_t growth = bytes - replay->bytes[process];

	if (growth == 0)
		return;
	show_last(replay, time_ns > last->time_ns);
	*last = (struct memory_change){
		.time_ns = time_ns,
		.process = process,
		.bytes = bytes,
		.bytes_before = replay->bytes[process],
		.total_bytes = measure_add(last->total_bytes, growth),
	};
	replay->bytes[process] = bytes;
}

/* Leaves out of a resident size what files back and what a fork inherited. */
static int64_t own_part(const struct process *process, int64_t anonymous_bytes)
{
	if (process->forked && known(process->parent_anonymous_bytes))
		anonymous_bytes -= process->parent_anonymous_bytes;
	return MAX(anonymous_bytes, 0);
}

static int64_t without_files(const struct process *process, int64_t rss_bytes)
{
	return known_or(rss_bytes, 0) - known_or(process->file_bytes, 0);
}

static int64_t estimated_peak(const struct process *process)
{
	/* The kernel starts a child's peak at the size of its parent. */
	if (process->rss_is_bound &&
	    process->max_rss_bytes <= process->parent_rss_bytes)
		return 0;
	return own_part(process,
	                MAX(known_or(process->anonymous_bytes, 0),
	                    without_files(process, process->max_rss_bytes)));
}

/* A parent's size is on record for the start and the end of its wait. */
static void start_estimate(struct replay *replay, const struct process *process)
{
	const struct run *run = replay->run;
	const struct process *parent = run_process(run, process->parent);

	hold(replay, process->start_ns, process_id(run, process),
	     estimated_peak(process));
	if (!parent || process->in_place)
		return;

	replay->running_children[process->parent]++;
	if (!known(process->parent_anonymous_bytes) ||
	    parent->start_ns > process->start_ns ||
	    parent->end_ns <= process->start_ns)
		return;

	int64_t waiting = process->parent_anonymous_bytes;
	if (known(parent->file_bytes))
		waiting = MAX(
			waiting,
			without_files(parent, process->parent_rss_end_bytes));
	hold(replay, process->start_ns, process->parent,
	     own_part(parent, waiting));
}

static void end_estimate(struct replay *replay, const struct process *process,
                         int64_t now)
{
	const struct run *run = replay->run;

	if (process->successor != NONE)
		return;

	uint32_t id = chain_head(run, process)->parent;
	const struct process *parent = run_process(run, id);
	if (parent && --replay->running_children[id] == 0 &&
	    parent->start_ns <= now && parent->end_ns > now)
		hold(replay, now, id, estimated_peak(parent));
}

static bool shares_pages(const struct run *run, const struct process *process)
{
	FOR_EACH_CHILD (child, run, process) {
		if (child->forked)
			return true;
	}
	return process->forked;
}

/* Compilers grow to the last, and short processes are never sampled at all. */
static void add_last_reading(struct replay *replay, uint32_t id, int64_t now)
{
	const struct process *process = run_process(replay->run, id);

	if (process->anonymous_bytes > replay->bytes[id] &&
	    !shares_pages(replay->run, process)) {
		hold(replay, now, id, process->anonymous_bytes);
		show_last(replay, true);
	}
}

static void end(struct replay *replay, struct keyed end)
{
	if (replay->running_children)
		end_estimate(replay, run_process(replay->run, end.index),
		             end.key);
	else
		add_last_reading(replay, end.index, end.key);
	hold(replay, end.key, end.index, 0);
}

static void end_until(struct replay *replay, int64_t now)
{
	while (heap_due(&replay->ends, now))
		end(replay, heap_pop(&replay->ends));
}

static void advance(struct replay *replay, int64_t now)
{
	const struct run *run = replay->run;

	for (; replay->next_sample < run->samples.count;
	     replay->next_sample++) {
		const struct memory_sample *sample =
			&run->samples.items[replay->next_sample];
		const struct process *process =
			run_process(run, sample->process);

		if (sample->time_ns >= now)
			break;
		end_until(replay, sample->time_ns);
		if (process && known(sample->bytes) &&
		    sample->time_ns >= process->start_ns &&
		    sample->time_ns < process->end_ns)
			hold(replay, sample->time_ns, sample->process,
			     sample->bytes);
	}
	end_until(replay, now);
}

void memory_replay(const struct run *run, memory_observer *observe,
                   void *context)
{
	size_t count = run->processes.count;
	struct start_order order = start_order_of(run);
	struct replay replay = {
		.run = run,
		.observe = observe,
		.context = context,
		.bytes = ALLOCATE(int64_t, count),
		.running_children =
			run->samples.count ? NULL : ALLOCATE(uint32_t, count),
		.last.process = NONE,
	};

	for (uint32_t rank = 0; rank < count; rank++) {
		uint32_t id = start_order_at(order, rank);
		const struct process *process = run_process(run, id);

		advance(&replay, process->start_ns);
		if (replay.running_children)
			start_estimate(&replay, process);
		heap_push(&replay.ends, MAX(process->end_ns, process->start_ns),
		          id);
	}
	advance(&replay, INT64_MAX);
	show_last(&replay, true);

	VECTOR_RELEASE(&replay.ends);
	free(replay.running_children);
	free(replay.bytes);
	free(order.sorted);
}
