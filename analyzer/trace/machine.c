#include "trace/machine.h"

#include "base/memory.h"

#include <signal.h>

/* Less CPU time than this says little about how long the rest waited. */
#define TELLING_RUN_NS (10 * MILLISECOND)

/* What a pid's earlier images have already been charged. */
struct charged_waits {
	int64_t run_ns;
	int64_t wait_ns;
	int64_t stopped_ns;
};

void keep_schedstat(struct image *image, struct pt_schedstat seen)
{
	if (seen.run_ns > image->threads.run_ns)
		image->threads = seen;
}

/*
 * We miss what a thread did after our last look at it. If we saw most of the
 * CPU time, we assume that the rest waited at the same rate.
 */
static int64_t whole_wait(const struct process *process, int64_t run_ns,
                          int64_t wait_ns)
{
	int64_t cpu_ns = MAX(process->cpu_ns, run_ns);
	int64_t off_cpu_ns = process_wall_ns(process) - cpu_ns;

	if (cpu_ns - run_ns > MAX(run_ns, TELLING_RUN_NS))
		return UNKNOWN;
	if (run_ns < TELLING_RUN_NS)
		return wait_ns;

	int64_t whole_ns =
		(int64_t)((double)wait_ns * (double)cpu_ns / (double)run_ns);
	/* Only several threads can wait for longer than the process lived. */
	return MIN(whole_ns,
	           wait_ns <= off_cpu_ns ? off_cpu_ns : MEASURE_LIMIT);
}

static void resolve_wait(const struct trace_state *state, uint32_t index,
                         struct charged_waits *charged)
{
	const struct image *image = image_at(state, index);
	struct process *process = process_at(state, index);
	int64_t run_ns = bounded(image->threads.run_ns) - charged->run_ns;
	int64_t wait_ns = bounded(image->threads.wait_ns) - charged->wait_ns;

	if (run_ns <= 0)
		return;
	charged->run_ns += run_ns;
	wait_ns = MAX(wait_ns, 0);
	charged->wait_ns += wait_ns;

	/* A root may have replaced an untraced image, which also waited. */
	if (process->parent == NONE && known(process->cpu_ns) &&
	    run_ns > process->cpu_ns + TELLING_RUN_NS)
		return;
	process->cpu_wait_ns = whole_wait(process, run_ns, wait_ns);
}

static int compare_stops(const void *left, const void *right)
{
	const struct pt_job_stop *a = left, *b = right;

	return COMPARE(a->stamp.time_ns, b->stamp.time_ns);
}

/* Sorts the job's stops. Returns the total time before each, and after all. */
static int64_t *sum_job_stops(struct trace_state *state)
{
	int64_t *sums_ns = ALLOCATE(int64_t, state->job_stops.count + 1);

	VECTOR_SORT(&state->job_stops, compare_stops);
	for (size_t i = 0; i < state->job_stops.count; i++)
		sums_ns[i + 1] =
			bounded(sums_ns[i] +
		                bounded(state->job_stops.items[i].wall_ns));
	return sums_ns;
}

/* How long the whole job had been stopped by `time_ns`. */
static int64_t job_stopped_by(const struct trace_state *state,
                              const int64_t *sums_ns, int64_t time_ns)
{
	const struct pt_job_stop *stops = state->job_stops.items;
	size_t begun = 0, end = state->job_stops.count;

	while (begun < end) {
		size_t middle = begun + (end - begun) / 2;

		if (bounded(stops[middle].stamp.time_ns) < time_ns)
			begun = middle + 1;
		else
			end = middle;
	}
	if (begun == 0)
		return 0;
	return MIN(sums_ns[begun],
	           sums_ns[begun - 1] + time_ns -
	                   bounded(stops[begun - 1].stamp.time_ns));
}

/* The sampler may also have seen a stop of the whole job, so we do not add. */
static void resolve_stop(struct trace_state *state, uint32_t index,
                         const int64_t *sums_ns, struct charged_waits *charged)
{
	const struct process *process = process_at(state, index);
	int64_t sampled_ns = MAX(
		latest_of(state, index)->stopped_ns - charged->stopped_ns, 0);
	int64_t job_ns = job_stopped_by(state, sums_ns, process->end_ns) -
	                 job_stopped_by(state, sums_ns, process->start_ns);
	int64_t stopped_ns =
		MIN(MAX(sampled_ns, job_ns), process_wall_ns(process));

	charged->stopped_ns += sampled_ns;
	if (stopped_ns > 0)
		run_process_extra(state->run, index)->stopped_ns = stopped_ns;
}

/*
 * Samples count shared memory once. Without them we cannot tell who shares it,
 * and assume that forks do and other processes do not.
 */
static void resolve_shmem(struct trace_state *state, uint32_t index)
{
	struct process *process = process_at(state, index);
	int64_t bytes = bytes_of_kib(image_at(state, index)->shmem_kib);

	if (state->run->samples.count > 0 || process->forked || bytes <= 0 ||
	    bytes > process->file_bytes)
		return;
	process->anonymous_bytes += bytes;
	process->file_bytes -= bytes;
}

static int64_t measured(uint64_t value)
{
	return value == PT_UNMEASURED ? UNKNOWN : bounded(value);
}

static int64_t growth(uint64_t before, uint64_t after)
{
	int64_t grown = measure_subtract(measured(after), measured(before));

	return grown >= 0 ? grown : UNKNOWN;
}

static void take_limits(struct machine *machine,
                        const struct pt_machine *reading)
{
	if (reading->quota_millicores > 0)
		machine->quota_millicores = measured(reading->quota_millicores);
	machine->memory_limit_bytes = measured(reading->memory_limit_bytes);
}

/* A single reading shows only that the cgroup has had so many kills, ever. */
static void guess_oom_kills(struct run *run, const struct pt_machine *reading)
{
	int64_t killed = 0;

	FOR_EACH (process, &run->processes)
		killed += process->signal == SIGKILL;
	run->machine.oom_kills = MIN(measured(reading->oom_kills), killed);
	run->machine.oom_is_guess = run->machine.oom_kills > 0;
	run->machine.memory_limit_bytes = measured(reading->memory_limit_bytes);
}

static void resolve_readings(struct trace_state *state)
{
	const struct pt_machine *before = NULL, *after = NULL, *inner = NULL;
	struct machine *machine = &state->run->machine;

	FOR_EACH (reading, &state->machines) {
		if (is_launcher(state, reading->stamp.process))
			*(before ? &after : &before) = reading;
		else if (!inner || measured(reading->oom_kills) >=
		                           measured(inner->oom_kills))
			inner = reading;
	}
	if (before || inner)
		take_limits(machine, before ?: inner);
	/* The launcher may have been killed too. */
	if (before && !after && inner &&
	    inner->memory_limit_bytes == before->memory_limit_bytes)
		after = inner;
	if (before && after) {
		machine->oom_kills =
			growth(before->oom_kills, after->oom_kills);
		machine->idle_ns = growth(before->idle_ns, after->idle_ns);
	}

	/* The build may have moved into a cgroup with a limit of its own. */
	if (inner && (!before ||
	              (machine->oom_kills <= 0 &&
	               inner->memory_limit_bytes < before->memory_limit_bytes)))
		guess_oom_kills(state->run, inner);
}

void resolve_machine(struct trace_state *state)
{
	struct charged_waits *charged =
		ALLOCATE(struct charged_waits, state->lifetimes.count);
	int64_t *sums_ns = sum_job_stops(state);

	for (uint32_t index = 0; index < state->images.count; index++) {
		uint32_t lifetime = image_at(state, index)->lifetime;

		resolve_wait(state, index, &charged[lifetime]);
		resolve_stop(state, index, sums_ns, &charged[lifetime]);
		resolve_shmem(state, index);
	}
	state->run->machine.stopped_ns = sums_ns[state->job_stops.count];
	resolve_readings(state);
	free(sums_ns);
	free(charged);
}
