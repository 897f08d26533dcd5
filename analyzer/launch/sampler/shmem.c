#include "launch/sampler/shmem.h"

#include "launch/sampler/sharing.h"

enum {
	/* Less shared memory than this in a process is left out. */
	LEAST_BYTES = 4 << 20,
	/* A walk is due when the total has moved by this part of itself. */
	MOVING_DIVISOR = 4,
	SETTLED_DIVISOR = 64,
};

void shmem_read(struct proc *proc, struct tracked_process *process)
{
	struct shmem_use *shmem = &process->shmem;
	int64_t mapped = process->memory.shmem_bytes;
	int64_t file_backed =
		process->memory.rss_bytes - process->memory.anonymous_bytes;

	/* statm lumps it with mapped files, so only a change there matters. */
	if (!known(mapped)) {
		if (llabs(file_backed - shmem->file_backed_bytes) < LEAST_BYTES)
			return;
		mapped = proc_memory_peak(proc, &process->entry).shmem_bytes;
	}
	shmem->file_backed_bytes = file_backed;
	shmem->mapped_bytes = mapped >= LEAST_BYTES ? mapped : 0;
}

static bool holds_shmem(const struct tracked_process *process)
{
	return process->state != ENDED && process->shmem.mapped_bytes > 0;
}

static int64_t read_share(struct proc *proc, struct tracked_process *process)
{
	if (!holds_shmem(process) ||
	    (process->stat.forked && sharing_borrows_memory(proc, process)))
		return 0;
	return known_or(
		proc_memory_shared(proc, process->entry.pid).shmem_bytes, 0);
}

/*
 * If a process lets go of its pages after we have walked it, they count again
 * in the shares of the others. So no share may exceed what is still mapped.
 */
static void walk(struct proc *proc, struct tracked_list *processes)
{
	FOR_EACH (process, &processes->list)
		process->shmem.charged_bytes = read_share(proc, process);
	FOR_EACH (process, &processes->list) {
		int64_t *charged = &process->shmem.charged_bytes;

		if (*charged == 0)
			continue;

		struct proc_memory now =
			proc_memory_peak(proc, &process->entry);
		*charged = MIN(*charged, known_or(now.shmem_bytes, 0));
	}
}

void shmem_update(struct proc *proc, struct tracked_list *processes,
                  struct shmem_totals *totals)
{
	int64_t bytes = 0;

	FOR_EACH (process, &processes->list) {
		struct shmem_use *shmem = &process->shmem;

		shmem->charged_bytes =
			MIN(shmem->charged_bytes, shmem->mapped_bytes);
		bytes += holds_shmem(process) ? shmem->mapped_bytes : 0;
	}

	int divisor = bytes == totals->previous_bytes ? SETTLED_DIVISOR
	                                              : MOVING_DIVISOR;
	totals->previous_bytes = bytes;
	if (llabs(bytes - totals->walked_bytes) > bytes / divisor) {
		totals->walked_bytes = bytes;
		walk(proc, processes);
	}
}
