#include "load/piece.h"

static int64_t extent_of(const struct run *run)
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

struct piece piece_of(const struct run *run)
{
	return (struct piece){
		.part = run_whole(run),
		.path = run->source,
		.host = run->host,
		.unix_ns = run->unix_ns,
		.monotonic_ns = run->monotonic_ns,
		.wall_ns = run->wall_ns,
		.extent_ns = extent_of(run),
		.written_ns = UNKNOWN,
		.cores = run->cores,
		.traced = run->traced,
	};
}

int64_t piece_start_within(const struct piece *profile,
                           const struct piece *trace)
{
	return known_or(
		measure_subtract(profile->monotonic_ns, trace->monotonic_ns),
		measure_subtract(profile->unix_ns, trace->unix_ns));
}

void piece_place(struct run *run, struct piece *profile,
                 const struct piece *trace, uint32_t process)
{
	const struct process *owner = run_process(run, process);
	int64_t since = piece_start_within(profile, trace);
	int64_t offset_ns = measure_add(trace->offset_ns, since);

	if (!known(since) || offset_ns < owner->start_ns ||
	    offset_ns > owner->end_ns)
		offset_ns = owner->start_ns;
	profile->offset_ns = offset_ns;
	profile->placed = true;
	run_shift(run, &profile->part, offset_ns);
	run_assign(run, &profile->part, process);
}
