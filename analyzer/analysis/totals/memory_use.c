#include "analysis/totals/memory_use.h"

#include "analysis/totals/activity.h"
#include "base/memory.h"

#include <signal.h>

static int by_size(const void *left, const void *right)
{
	const struct holder *a = left, *b = right;

	return a->bytes != b->bytes ? COMPARE(b->bytes, a->bytes)
	                            : COMPARE(a->process, b->process);
}

void holders_sort(struct holders *holders)
{
	VECTOR_SORT(&holders->list, by_size);
}

/*
 * Finds what each process held at the peak, without copying every size at each
 * new peak. Every process ends by dropping to zero, so its size at the peak is
 * the `bytes_before` of its first change after the peak.
 */
struct peak_search {
	struct memory_use use;
	uint32_t peak;   /* counts the peaks so far */
	uint32_t *noted; /* by process: the last peak that it was noted for */
};

static void seek_peak(const struct memory_change *change, void *context)
{
	struct peak_search *search = context;

	if (change->settled &&
	    change->total_bytes > MAX(search->use.peak_bytes, 0)) {
		search->use.peak_bytes = change->total_bytes;
		search->use.at_ns = change->time_ns;
		search->use.holders.list.count = 0;
		search->peak++;
		return;
	}

	uint32_t *noted = &search->noted[change->process];
	if (*noted != search->peak && change->bytes_before > 0)
		VECTOR_PUSH(&search->use.holders.list,
		            (struct holder){ change->process,
		                             change->bytes_before });
	*noted = search->peak;
}

struct memory_use memory_use_of(const struct run *run)
{
	struct peak_search search = {
		.use = { UNKNOWN, UNKNOWN,
		         .estimated = run->samples.count == 0 },
		.noted = ALLOCATE(uint32_t, run->processes.count),
	};

	memory_replay(run, seek_peak, &search);
	free(search.noted);
	holders_sort(&search.use.holders);
	return search.use;
}

struct snapshot {
	int64_t before_ns;
	int64_t *bytes; /* by process */
};

static void update_snapshot(const struct memory_change *change, void *context)
{
	struct snapshot *snapshot = context;

	if (change->time_ns < snapshot->before_ns)
		snapshot->bytes[change->process] = change->bytes;
}

struct holders holders_before(const struct run *run, int64_t time_ns)
{
	struct snapshot snapshot = { time_ns,
		                     ALLOCATE(int64_t, run->processes.count) };
	struct holders holders = { 0 };

	memory_replay(run, update_snapshot, &snapshot);
	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		if (process->start_ns < time_ns && process->end_ns >= time_ns)
			VECTOR_PUSH(&holders.list,
			            (struct holder){ id, snapshot.bytes[id] });
	}
	free(snapshot.bytes);
	holders_sort(&holders);
	return holders;
}

struct slicing slicing_of(const struct run *run, size_t count)
{
	return (struct slicing){ count,
		                 (double)count / (double)run_span_ns(run) };
}

size_t slice_at(struct slicing slicing, int64_t time_ns)
{
	double position = (double)MAX(time_ns, 0) * slicing.slices_per_ns;

	return (size_t)MIN(position, (double)(slicing.count - 1));
}

struct curve {
	int64_t *bytes;
	struct slicing slicing;
	size_t reached;
	int64_t total_bytes;
};

static void extend_curve(struct curve *curve, size_t slice)
{
	while (curve->reached < slice)
		curve->bytes[++curve->reached] = curve->total_bytes;
}

static void update_curve(const struct memory_change *change, void *context)
{
	struct curve *curve = context;

	if (!change->settled)
		return;
	extend_curve(curve, slice_at(curve->slicing, change->time_ns));
	curve->total_bytes = change->total_bytes;
	curve->bytes[curve->reached] =
		MAX(curve->bytes[curve->reached], curve->total_bytes);
}

void memory_over_time(const struct run *run, int64_t *bytes, size_t count)
{
	struct curve curve = { bytes, .slicing = slicing_of(run, count) };

	if (count == 0)
		return;
	bytes[0] = 0;
	memory_replay(run, update_curve, &curve);
	extend_curve(&curve, count - 1);
}

/* A build may also kill its own helpers, or go on after an OOM kill. */
bool cut_short_by_kill(const struct run *run)
{
	bool failed = run->exit_code != 0, oom = run->machine.oom_kills > 0;

	FOR_EACH (process, &run->processes) {
		if (process->signal == SIGKILL)
			return failed || oom;
	}
	return failed && oom;
}
