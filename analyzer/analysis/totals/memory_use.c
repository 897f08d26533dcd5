#include "analysis/totals/memory_use.h"

#include "analysis/totals/activity.h"
#include "base/memory.h"

static int by_size(const void *left, const void *right)
{
	const struct holder *a = left, *b = right;

	return a->bytes != b->bytes ? COMPARE(b->bytes, a->bytes)
	                            : COMPARE(a->process, b->process);
}

/*
 * All that a process holds is given up in the end, so what it held at a moment
 * is what its first change after that moment starts from.
 */
struct recollection {
	struct holders holders;
	uint32_t *heard; /* by process: the last moment that it told of */
	uint32_t moment;
};

static void recall(struct recollection *recollection,
                   const struct memory_change *change)
{
	uint32_t *heard = &recollection->heard[change->process];

	if (*heard != recollection->moment && change->bytes_before > 0)
		VECTOR_PUSH(&recollection->holders.list,
		            (struct holder){ change->process,
		                             change->bytes_before });
	*heard = recollection->moment;
}

struct peak_search {
	struct memory_use use;
	struct recollection peak;
};

static void seek_peak(const struct memory_change *change, void *context)
{
	struct peak_search *search = context;

	if (change->settled &&
	    change->total_bytes > MAX(search->use.peak_bytes, 0)) {
		search->use.peak_bytes = change->total_bytes;
		search->use.at_ns = change->time_ns;
		search->peak.holders.list.count = 0;
		search->peak.moment++;
	} else {
		recall(&search->peak, change);
	}
}

struct memory_use memory_use_of(const struct run *run)
{
	struct peak_search search = {
		.use = { UNKNOWN, UNKNOWN,
		         .estimated = run->samples.count == 0 },
		.peak.heard = ALLOCATE(uint32_t, run->processes.count),
	};

	memory_replay(run, seek_peak, &search);
	free(search.peak.heard);
	search.use.holders = search.peak.holders;
	VECTOR_SORT(&search.use.holders.list, by_size);
	return search.use;
}

struct snapshot {
	int64_t before_ns;
	int64_t *bytes; /* by process */
};

static void take_in(const struct memory_change *change, void *context)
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

	memory_replay(run, take_in, &snapshot);
	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		if (process->start_ns < time_ns && process->end_ns >= time_ns)
			VECTOR_PUSH(&holders.list,
			            (struct holder){ id, snapshot.bytes[id] });
	}
	free(snapshot.bytes);
	VECTOR_SORT(&holders.list, by_size);
	return holders;
}

void memory_use_release(struct memory_use *use)
{
	VECTOR_RELEASE(&use->holders.list);
}

struct curve {
	int64_t *bytes;
	size_t count;
	double slices_per_ns;
	size_t reached;
	int64_t total_bytes;
};

static void extend_curve(struct curve *curve, size_t slice)
{
	while (curve->reached < slice)
		curve->bytes[++curve->reached] = curve->total_bytes;
}

static void draw(const struct memory_change *change, void *context)
{
	struct curve *curve = context;
	double place = (double)MAX(change->time_ns, 0) * curve->slices_per_ns;

	if (!change->settled)
		return;
	extend_curve(curve, (size_t)MIN(place, (double)(curve->count - 1)));
	curve->total_bytes = change->total_bytes;
	curve->bytes[curve->reached] =
		MAX(curve->bytes[curve->reached], curve->total_bytes);
}

void memory_over_time(const struct run *run, int64_t *bytes, size_t count)
{
	struct curve curve = {
		bytes,
		count,
		.slices_per_ns = (double)count / (double)run_span_ns(run),
	};

	if (count == 0)
		return;
	bytes[0] = 0;
	memory_replay(run, draw, &curve);
	extend_curve(&curve, count - 1);
}
