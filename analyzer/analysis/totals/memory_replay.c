/* Memory over time: from samples, or else estimated from process records. */

#include "analysis/totals/memory_use.h"
#include "base/heap.h"
#include "base/memory.h"
#include "model/chain.h"
#include "model/walk.h"

struct memory_sweep {
	const struct run *run;
	memory_observer *observe;
	void *context;

	int64_t *bytes;             /* by process */
	uint32_t *running_children; /* by process; only for an estimate */
	struct heap ends;
	size_t next_sample;
	/* Reported once we know whether another change has the same time. */
	struct memory_change last;
};

static void report_last(struct memory_sweep *sweep, bool settled)
{
	if (sweep->last.process == NONE)
		return;
	sweep->last.settled = settled;
	sweep->observe(&sweep->last, sweep->context);
	sweep->last.process = NONE;
}

static void set_bytes(struct memory_sweep *sweep, int64_t time_ns,
                      uint32_t process, int64_t bytes)
{
	struct memory_change *last = &sweep->last;
	int64_t growth = bytes - sweep->bytes[process];

	if (growth == 0)
		return;
	report_last(sweep, time_ns > last->time_ns);
	*last = (struct memory_change){
		.time_ns = time_ns,
		.process = process,
		.bytes = bytes,
		.bytes_before = sweep->bytes[process],
		.total_bytes = measure_add(last->total_bytes, growth),
	};
	sweep->bytes[process] = bytes;
}

/* A fork shares the pages that it inherited, so they are not counted again. */
static int64_t without_inherited(const struct process *process,
                                 int64_t anonymous_bytes)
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
	return without_inherited(
		process, MAX(known_or(process->anonymous_bytes, 0),
	                     without_files(process, process->max_rss_bytes)));
}

/*
 * Without samples, we assume that a process is at its peak, except while it
 * waits for a child. We know its size at the start and end of that wait.
 */
static void start_estimate(struct memory_sweep *sweep,
                           const struct process *process)
{
	const struct run *run = sweep->run;
	const struct process *parent = run_process(run, process->parent);

	set_bytes(sweep, process->start_ns, process_id(run, process),
	          estimated_peak(process));
	if (!parent || process->in_place)
		return;

	sweep->running_children[process->parent]++;
	if (!known(process->parent_anonymous_bytes) ||
	    parent->start_ns > process->start_ns ||
	    parent->end_ns <= process->start_ns)
		return;

	int64_t waiting = process->parent_anonymous_bytes;
	if (known(parent->file_bytes))
		waiting = MAX(
			waiting,
			without_files(parent, process->parent_rss_end_bytes));
	set_bytes(sweep, process->start_ns, process->parent,
	          without_inherited(parent, waiting));
}

static void end_estimate(struct memory_sweep *sweep,
                         const struct process *process, int64_t now)
{
	const struct run *run = sweep->run;

	if (process->successor != NONE)
		return;

	uint32_t id = chain_head(run, process)->parent;
	const struct process *parent = run_process(run, id);
	if (parent && --sweep->running_children[id] == 0 &&
	    parent->start_ns <= now && parent->end_ns > now)
		set_bytes(sweep, now, id, estimated_peak(parent));
}

static bool shares_pages(const struct run *run, const struct process *process)
{
	FOR_EACH_CHILD (child, run, process) {
		if (child->forked)
			return true;
	}
	return process->forked;
}

/*
 * Samples miss short processes, and the last growth of a compiler, so we also
 * use the size recorded at exit.
 */
static void add_size_at_exit(struct memory_sweep *sweep, uint32_t id,
                             int64_t now)
{
	const struct process *process = run_process(sweep->run, id);

	if (process->anonymous_bytes > sweep->bytes[id] &&
	    !shares_pages(sweep->run, process)) {
		set_bytes(sweep, now, id, process->anonymous_bytes);
		report_last(sweep, true);
	}
}

static void end_until(struct memory_sweep *sweep, int64_t now)
{
	while (heap_due(&sweep->ends, now)) {
		struct keyed end = heap_pop(&sweep->ends);

		if (sweep->running_children)
			end_estimate(sweep, run_process(sweep->run, end.index),
			             end.key);
		else
			add_size_at_exit(sweep, end.index, end.key);
		set_bytes(sweep, end.key, end.index, 0);
	}
}

static void advance(struct memory_sweep *sweep, int64_t now)
{
	const struct run *run = sweep->run;

	for (; sweep->next_sample < run->samples.count; sweep->next_sample++) {
		const struct memory_sample *sample =
			&run->samples.items[sweep->next_sample];
		const struct process *process =
			run_process(run, sample->process);

		if (sample->time_ns >= now)
			break;
		end_until(sweep, sample->time_ns);
		if (process && known(sample->bytes) &&
		    sample->time_ns >= process->start_ns &&
		    sample->time_ns < process->end_ns)
			set_bytes(sweep, sample->time_ns, sample->process,
			          sample->bytes);
	}
	end_until(sweep, now);
}

void memory_replay(const struct run *run, memory_observer *observe,
                   void *context)
{
	size_t count = run->processes.count;
	struct start_order order = start_order_of(run);
	struct memory_sweep sweep = {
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

		advance(&sweep, process->start_ns);
		if (sweep.running_children)
			start_estimate(&sweep, process);
		heap_push(&sweep.ends, MAX(process->end_ns, process->start_ns),
		          id);
	}
	advance(&sweep, INT64_MAX);
	report_last(&sweep, true);

	VECTOR_RELEASE(&sweep.ends);
	free(sweep.running_children);
	free(sweep.bytes);
	free(order.sorted);
}
