#ifndef PT_SESSION_IDENTITY_H
#define PT_SESSION_IDENTITY_H

/* Who this process is in the trace, and the records of its own life. */

#include "format/process_records.h"
#include "sys/pages.h"

#include <stdbool.h>
#include <sys/types.h>

struct identity {
	uint64_t id;
	uint64_t parent;
	uint64_t spawn_ns;
	pid_t pid;
	/* False for a fork that may yet become one process with its exec. */
	bool announced;
	/* A child of vfork or of a raw clone, which may share our memory. */
	bool borrowed;
};

/* A vfork child runs on its parent's thread, and so finds this there. */
struct vfork_state {
	uint64_t spawn_ns; /* 0 outside vfork */
	void *return_address;
	struct pages leftover; /* what the child mapped for its exec */
};

extern _Thread_local struct vfork_state vfork_state;

/* Makes this the given image, whose START the caller writes. */
void identity_assume(const struct pt_start *start);

/* In the child of a fork that was made at `spawn_ns`. */
void identity_forked(uint64_t spawn_ns);

/* Who is calling: this process, or a child that borrows its memory. */
struct identity identity_of_caller(void);

/* This process's id, once it has a START of its own. */
uint64_t identity_announce(void);

/* Records the caller's end, and returns the stamp that would cancel it. */
struct pt_stamp identity_end(const struct identity *caller,
                             enum pt_ending ending, uint32_t exit_code);

#endif
