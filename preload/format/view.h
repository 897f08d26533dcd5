#ifndef PT_FORMAT_VIEW_H
#define PT_FORMAT_VIEW_H

/*
 * A process that finds no trace at its path may be in a build that deleted the
 * file, or in a sandbox that never had it. Only the first may create it. So
 * PHASETRACE_VIEW says how the run's first process saw the file system. Its
 * value is two numbers of 16 hex digits: pt_view_subject(), then pt_view().
 */

#include "format/record.h"

#define PT_VIEW_ROOT "/"
#define PT_VIEW_MOUNTS "/proc/self/ns/mnt"

/* A view that was passed on for another trace does not apply. */
static inline uint64_t pt_view_subject(const char *trace_path)
{
	uint64_t hash = 0;

	while (*trace_path)
		hash = pt_mix(hash, (unsigned char)*trace_path++);
	return hash;
}

/* From the two paths above. A number that cannot be read is 0. */
static inline uint64_t pt_view(uint64_t root_device, uint64_t root_inode,
                               uint64_t mounts_inode)
{
	return pt_mix(pt_mix(pt_mix(0, root_device), root_inode), mounts_inode);
}

#endif
