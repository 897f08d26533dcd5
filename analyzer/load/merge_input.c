#include "load/merge_input.h"

static int64_t span_of(const struct run *run)
{
	int64_t end_ns = known_or(run->wall_ns, 0);

	FOR_EACH (process, &run->processes)
		end_ns = MAX(end_ns, process->end_ns);
	FOR_EACH (phase, &run->phases) {
		if (known(phase->start_ns))
			end_ns = MAX(end_ns,
			             phase->start_ns +
			                     known_or(phase->wall_ns, 0));
	}
	return MIN(end_ns, MEASURE_LIMIT);
}

struct merge_input merge_input_of(const struct run *run)
{
	return (struct merge_input){
		.part = run_whole(run),
		.path = run->source,
		.host = run->host,
		.unix_ns = run->unix_ns,
		.monotonic_ns = run->monotonic_ns,
		.wall_ns = run->wall_ns,
		.span_ns = span_of(run),
		.written_ns = UNKNOWN,
		.cores = run->cores,
		.traced = run->traced,
	};
}

int64_t profile_start_in_trace(const struct merge_input *profile,
                               const struct merge_input *trace)
{
	return known_or(
		measure_subtract(profile->monotonic_ns, trace->monotonic_ns),
		measure_subtract(profile->unix_ns, trace->unix_ns));
}

void attach_profile(struct run *run, struct merge_input *profile,
                    const struct merge_input *trace, uint32_t process)
{
	const struct process *owner = run_process(run, process);
	int64_t since = profile_start_in_trace(profile, trace);
	int64_t offset_ns = measure_add(trace->offset_ns, since);

	if (!known(since) || offset_ns < owner->start_ns ||
	    offset_ns > owner->end_ns)
		offset_ns = owner->start_ns;
	profile->offset_ns = offset_ns;
	profile->attached = true;
	run_shift(run, &profile->part, offset_ns);
	run_assign(run, &profile->part, process);
}
