#include "analysis/memory_use.h"

#include "analysis/activity.h"
#include "base/memory.h"

struct peak_search {
	struct memory_use use;
	size_t changes;
	size_t changes_to_peak;
};

static void seek_peak(const struct memory_change *change, void *context)
{
	struct peak_search *search = context;

	search->changes++;
	if (change->settled &&
	    change->total_bytes > MAX(search->use.peak_bytes, 0)) {
		search->use.peak_bytes = change->total_bytes;
		search->use.at_ns = change->time_ns;
		search->changes_to_peak = search->changes;
	}
}

/* Takes in changes until there have been enough, or it is too late. */
struct snapshot {
	size_t changes_left;
	int64_t before_ns;
	int64_t *bytes; /* by process */
};

static void take_in(const struct memory_change *change, void *context)
{
	struct snapshot *snapshot = context;

	if (snapshot->changes_left > 0 &&
	    change->time_ns < snapshot->before_ns) {
		snapshot->changes_left--;
		snapshot->bytes[change->process] = change->bytes;
	}
}

static int by_size(const void *left, const void *right)
{
	const struct holder *a = left, *b = right;

	return a->bytes != b->bytes ? COMPARE(b->bytes, a->bytes)
	                            : COMPARE(a->process, b->process);
}

static struct holders holders_in(const struct run *run,
                                 struct snapshot snapshot)
{
	struct holders holders = { 0 };

	snapshot.bytes = ALLOCATE(int64_t, run->processes.count);
	memory_replay(run, take_in, &snapshot);
	for (uint32_t id = 0; id < run->processes.count; id++) {
		const struct process *process = run_process(run, id);

		if (snapshot.bytes[id] > 0 ||
		    (process->end_ns >= snapshot.before_ns &&
		     process->start_ns < snapshot.before_ns))
			VECTOR_PUSH(&holders.list,
			            (struct holder){ id, snapshot.bytes[id] });
	}
	free(snapshot.bytes);
	VECTOR_SORT(&holders.list, by_size);
	return holders;
}

struct holders holders_before(const struct run *run, int64_t time_ns)
{
	return holders_in(run, (struct snapshot){ SIZE_MAX, time_ns, NULL });
}

struct memory_use memory_use_of(const struct run *run)
{
	struct peak_search search = {
		.use = { UNKNOWN, UNKNOWN,
		         .estimated = run->samples.count == 0 },
	};

	memory_replay(run, seek_peak, &search);
	if (known(search.use.peak_bytes))
		search.use.holders = holders_in(
			run, (struct snapshot){ search.changes_to_peak,
		                                INT64_MAX, NULL });
	return search.use;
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
