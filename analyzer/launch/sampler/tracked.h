#ifndef PT_LAUNCH_SAMPLER_TRACKED_H
#define PT_LAUNCH_SAMPLER_TRACKED_H

#include "format/launch_records.h"
#include "launch/sampler/proc.h"

enum standing {
	UNEXAMINED,
	AWAITED,  /* its START may yet come, so its sighting is held back */
	RECORDED, /* it describes itself, and we add only its memory */
	SIGHTED,
	ENDED,
};

/* A process that the sampler follows, from when it meets it to its reaping. */
struct watched {
	struct proc_entry entry;
	pid_t inner_pid; /* in its own namespace */
	pid_t first_parent;
	int exit_fd; /* readable once it has ended, or -1 */
	enum standing standing;
	bool ran; /* since the round before */

	struct proc_state state;
	struct proc_memory memory;
	int64_t cpu_ns;
	int64_t born_ns;
	int64_t examined_ns;    /* when we met its image */
	struct buffer sighting; /* the strings, while it is AWAITED */

	/* The part of its anonymous memory that a relative answers for. */
	int64_t shared_bytes;
	int64_t inherited_bytes; /* what that was at its fork */
	/* By how much it may have moved: in this round, and since it was
	 * measured. */
	int64_t fresh_doubt_bytes;
	int64_t doubt_bytes;
	/* What that value was last adjusted to; UNKNOWN for a new image. */
	int64_t counted_bytes;
	int64_t counted_faults;

	struct pt_sample written; /* its pid is 0 before the first */
};

struct watch_list {
	VECTOR(struct watched) list; /* in the order met */
};

#endif
