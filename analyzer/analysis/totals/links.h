#ifndef PT_ANALYSIS_TOTALS_LINKS_H
#define PT_ANALYSIS_TOTALS_LINKS_H

/* How long a classified run waited for linkers and assemblers. */

#include "model/run.h"

/* A linker, with the drivers and wrappers above it that compile nothing. */
struct link {
	uint32_t process;   /* the outermost of these */
	uint32_t linker;    /* the linker's last image */
	uint32_t waiter;    /* who spawned the link, or NONE for a root */
	const char *output; /* as its command names it, or NULL */
	int64_t start_ns;
	int64_t wait_ns;   /* wall time of the outermost process */
	int64_t linker_ns; /* the part spent in the linker and its forks */
	int64_t lto_ns;    /* the part in LTO; UNKNOWN if linker_ns hides it */
	int64_t max_rss_bytes;    /* of its largest process, or UNKNOWN */
	int64_t waiter_rss_bytes; /* at the spawn, or UNKNOWN */
	int64_t output_bytes;     /* or UNKNOWN */
	int64_t debug_bytes;      /* the debug sections in it, or UNKNOWN */
	bool rss_is_bound;
	bool lto_in_linker; /* lto_ns is a phase of the linker, not a process */
};

struct links {
	VECTOR(struct link) list; /* in order of `process` */
	uint32_t *of; /* by process id: the link that it is part of, or NONE */

	/* Sums of wall times. UNKNOWN in a run without processes. */
	int64_t linker_wait_ns;
	int64_t assembler_wait_ns;

	/* The time during which at least one ran. */
	int64_t linking_ns;
	int64_t assembling_ns;

	struct pool names;
};

struct links links_find(const struct run *run);
void links_release(struct links *links);

/* A linker's name as for -fuse-ld=, or NULL if unknown. */
const char *linker_name(const struct process *linker);

#endif
