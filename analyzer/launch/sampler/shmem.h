#ifndef PT_LAUNCH_SAMPLER_SHMEM_H
#define PT_LAUNCH_SAMPLER_SHMEM_H

/*
 * Counts shared memory (shmem) once. RssShmem counts a page for each mapping of
 * it: in every process that uses it, and up to three times in one Java process
 * under ZGC. Pss_Shmem divides the page among its mappings, but costs a walk
 * over every page, so we read it only when RssShmem has moved.
 */

#include "launch/sampler/tracked.h"

/* The sum of RssShmem: at the previous scan, and at the last walk. */
struct shmem_totals {
	int64_t previous_bytes;
	int64_t walked_bytes;
};

/* Updates shmem.mapped_bytes, after the process's `memory` has been read. */
void shmem_read(struct proc *proc, struct tracked_process *process);

/* Updates every process's shmem.charged_bytes. */
void shmem_update(struct proc *proc, struct tracked_list *processes,
                  struct shmem_totals *totals);

#endif
