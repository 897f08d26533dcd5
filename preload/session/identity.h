#ifndef PT_SESSION_IDENTITY_H
#define PT_SESSION_IDENTITY_H

/* This process's id in the trace, and its START and END records. */

#include "format/process_records.h"
#include "sys/pages.h"

#include <stdbool.h>
#include <sys/types.h>

struct identity {
	uint64_t id;
	uint64_t parent;
	uint64_t spawn_ns;
	pid_t pid;
	/* A fork delays its START, so that fork plus exec is one process. */
	bool has_start;
	/* A child of vfork or of a raw clone, which may share our memory. */
	bool shares_memory;
};

/* Thread-local, so that a vfork child sees the copy of its parent thread. */
struct vfork_state {
	uint64_t spawn_ns; /* 0 outside vfork */
	void *return_address;
	struct pages exec_pages; /* what the child mapped for its exec */
};

extern _Thread_local struct vfork_state vfork_state;

/* Takes this process's identity from `start`, which the caller writes. */
void identity_set(const struct pt_start *start);

/* In the child of a fork that was made at `spawn_ns`. */
void identity_forked(uint64_t spawn_ns);

/* The caller's identity: this process, or a child that shares its memory. */
struct identity identity_of_caller(void);

/* Returns this process's id, after writing its START if it has none yet. */
uint64_t identity_ensure_start(void);

/* Records the caller's end, and returns the stamp that would cancel it. */
struct pt_stamp identity_end(const struct identity *caller,
                             enum pt_ending ending, uint32_t exit_code);

#endif
