#include "launch/sampler/waits.h"

#include <stdio.h>

/* A reading is due when CPU time has grown by a quarter, within these steps. */
#define LEAST_STEP_NS (10 * MILLISECOND)
#define MOST_STEP_NS (200 * MILLISECOND)

enum {
	/* A stop that goes on is written whenever it has grown by this part. */
	STOP_STEP_DIVISOR = 16,
};

static void read_thread(struct wait_tracker *waits, struct proc *proc,
                        pid_t pid, pid_t tid)
{
	char name[sizeof "task/-2147483648/schedstat"], *next;

	snprintf(name, sizeof name, "task/%d/schedstat", tid);
	if (!proc_read(proc, pid, name))
		return;

	struct pt_schedstat now;
	now.run_ns = strtoull(buffer_text(&proc->text), &next, 10);
	now.wait_ns = strtoull(next, NULL, 10);

	uint32_t fresh = (uint32_t)waits->threads.count;
	uint32_t index = map_get_or_put(&waits->by_tid, tid, fresh);
	if (index == fresh)
		VECTOR_PUSH(&waits->threads, (struct pt_schedstat){ 0 });

	/* Lower values belong to a new thread with the same id. */
	struct pt_schedstat *last = &waits->threads.items[index];
	if (now.run_ns < last->run_ns || now.wait_ns < last->wait_ns)
		*last = (struct pt_schedstat){ 0 };
	waits->sum.threads.run_ns += now.run_ns - last->run_ns;
	waits->sum.threads.wait_ns += now.wait_ns - last->wait_ns;
	*last = now;
}

void waits_update(struct wait_tracker *waits, struct proc *proc, pid_t pid,
                  int threads, int64_t cpu_ns)
{
	int64_t step_ns = MIN(MAX(waits->read_at_cpu_ns / 4, LEAST_STEP_NS),
	                      MOST_STEP_NS);
	struct pids tids = { 0 };

	if (cpu_ns - waits->read_at_cpu_ns < step_ns)
		return;
	waits->read_at_cpu_ns = cpu_ns;
	proc_threads(proc, pid, threads, &tids);
	FOR_EACH (tid, &tids.list)
		read_thread(waits, proc, pid, *tid);
	VECTOR_RELEASE(&tids.list);
}

void waits_write(struct wait_tracker *waits, pid_t pid, bool stopped,
                 struct buffer *samples)
{
	const struct pt_wait_sample *before = &waits->written;
	uint64_t slack_ns =
		stopped ? before->stopped_ns / STOP_STEP_DIVISOR : 0;

	if (waits->sum.threads.run_ns == before->threads.run_ns &&
	    waits->sum.stopped_ns <= before->stopped_ns + slack_ns)
		return;
	waits->sum.pid = pid;
	waits->written = waits->sum;
	buffer_add(samples, &waits->sum, sizeof waits->sum);
}

void waits_release(struct wait_tracker *waits)
{
	VECTOR_RELEASE(&waits->threads);
	map_release(&waits->by_tid);
}
