#include "unit/planned_build.h"

#include "base/buffer.h"
#include "unit/sketch.h"
#include "unit/unit.h"

struct plan random_plan(uint64_t seed)
{
	struct plan plan = { 0 };

	seed <<= 20;
	for (int i = 0; i < STEPS; i++) {
		plan.wall_ns[i] =
			SECOND + (int64_t)random_below(&seed, 4 * SECOND);
		plan.bytes[i] =
			MB + (int64_t)random_below(&seed, 90 * (uint64_t)MB);
		for (uint64_t left = random_below(&seed, 3); i > 4 && left > 0;
		     left--)
			plan.needs[i] |= 1U << random_below(&seed, (uint64_t)i);
	}
	plan.needs[STEPS - 1] = (1U << (STEPS - 1)) - 1;
	return plan;
}

static int64_t bytes_of(const struct plan *plan, uint32_t steps)
{
	int64_t bytes = 0;

	for (int i = 0; i < STEPS; i++)
		bytes += steps >> i & 1 ? plan->bytes[i] : 0;
	return bytes;
}

struct schedule schedule_of(const struct plan *plan, int jobs)
{
	struct schedule ran = { 0 };
	uint32_t done = 0, running = 0;

	for (int started = 0; done != (1U << STEPS) - 1;) {
		int64_t next_ns = INT64_MAX;
		int next = 0;

		for (int i = 0; i < STEPS; i++) {
			if (!((done | running) >> i & 1) &&
			    !(plan->needs[i] & ~done) &&
			    __builtin_popcount(running) < jobs) {
				running |= 1U << i;
				ran.start_ns[i] = ran.wall_ns;
				ran.order[started++] = i;
			}
			if (running >> i & 1 &&
			    ran.start_ns[i] + plan->wall_ns[i] < next_ns) {
				next_ns = ran.start_ns[i] + plan->wall_ns[i];
				next = i;
			}
		}
		if (bytes_of(plan, running) > ran.peak_bytes) {
			ran.peak_bytes = bytes_of(plan, running);
			ran.at_peak = running;
		}
		ran.wall_ns = next_ns;
		running ^= 1U << next;
		done |= 1U << next;
	}
	return ran;
}

struct process *add_timed(struct run *run, const char *line, int64_t start_ns,
                          int64_t wall_ns)
{
	struct process *process = sketch_add(run, line);

	process->start_ns = start_ns;
	process->end_ns = start_ns + wall_ns;
	run->wall_ns = MAX(run->wall_ns, process->end_ns);
	return process;
}

struct run *run_of(const struct plan *plan, int jobs, bool named)
{
	struct schedule ran = schedule_of(plan, jobs);
	struct run *run = sketch_start();
	struct buffer line = { 0 };

	buffer_format(&line, "ninja -j%d", jobs);
	add_timed(run, line.data, 0, ran.wall_ns);
	for (int rank = 0; rank < STEPS; rank++) {
		int step = ran.order[rank];

		buffer_truncate(&line, 0);
		buffer_add_text(&line, step == STEPS - 1 ? " ld" : " work");
		if (named)
			buffer_format(&line, " -o %d.o", step);
		for (int i = 0; named && i < step; i++) {
			if (plan->needs[step] >> i & 1)
				buffer_format(&line, " ../work/./%d.o", i);
		}

		struct process *process =
			add_timed(run, line.data, ran.start_ns[step],
		                  plan->wall_ns[step]);
		process->pid = step;
		process->max_rss_bytes = plan->bytes[step];
	}
	buffer_release(&line);
	return sketch_finish(run, NULL);
}
