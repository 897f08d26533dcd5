#ifndef PT_LAUNCH_SAMPLER_PROC_H
#define PT_LAUNCH_SAMPLER_PROC_H

/* Reads /proc for other processes, which may vanish at any time. */

#include "base/buffer.h"
#include "base/measure.h"
#include "base/vector.h"

#include <sys/types.h>

struct pids {
	VECTOR(pid_t) list;
};

static inline bool pids_contain(const struct pids *pids, pid_t pid)
{
	FOR_EACH (each, &pids->list) {
		if (*each == pid)
			return true;
	}
	return false;
}

struct proc {
	int dir;            /* /proc */
	struct buffer text; /* of the last file read */
	int last_pid_fd;    /* or -1 */
	int spare_fds;      /* how many more files we may keep open */
};

enum proc_file {
	PROC_STAT,
	PROC_STATM,
	PROC_STATUS,
	PROC_CHILDREN, /* of its first thread */
	PROC_FILE_COUNT,
};

/*
 * One process; start it as `{ .pid = pid }`. Opening a file costs more than
 * reading it, so those that are read again and again stay open.
 */
struct proc_entry {
	pid_t pid;
	int fds[PROC_FILE_COUNT]; /* 0 where closed */
	bool keep_open;           /* until proc_forget() */
};

struct proc_stat {
	pid_t parent;
	int threads;
	bool asleep;
	bool stopped; /* by a signal */
	bool ended;   /* a zombie */
	bool forked;  /* and has not called exec */
	/*
	 * A hash of its code and stack addresses: exec changes it, and fork
	 * does not. It is 0 during exec and exit.
	 */
	uint64_t layout;
	int64_t born_ns; /* since boot, rounded down to a tick */
	int64_t children_cpu_ns;
	int64_t faults;
};

/* Values that a call does not read are UNKNOWN. */
struct proc_memory {
	int64_t anonymous_bytes;
	int64_t rss_bytes;
	int64_t peak_rss_bytes;
	int64_t proportional_bytes; /* anonymous, divided among its sharers */
	int64_t shmem_bytes; /* from proc_memory_shared(), divided likewise */
	int64_t nspid;       /* its pid in its own namespace */
};

static const struct proc_memory unknown_memory = {
	UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,
};

/* Returns NULL, or the reason why /proc cannot be used. */
const char *proc_open(struct proc *proc);

/* Accepts a zeroed struct. */
void proc_close(struct proc *proc);

/* Of all its threads and images. UNKNOWN once it has been reaped. */
int64_t proc_cpu_ns(pid_t pid);

int64_t proc_tick_ns(void);

/* The pid that was given out last, to anybody; or UNKNOWN. */
int64_t proc_last_pid(struct proc *proc);

void proc_forget(struct proc *proc, struct proc_entry *entry);

bool proc_stat(struct proc *proc, struct proc_entry *entry,
               struct proc_stat *stat);

/* Adds to `tids`. `threads` is the count in the process's proc_stat. */
void proc_threads(struct proc *proc, pid_t pid, int threads, struct pids *tids);

/* Adds to `children`. */
void proc_children(struct proc *proc, struct proc_entry *entry, int threads,
                   struct pids *children);

/* In rising order of cost. The last walks all of the process's pages. */
struct proc_memory proc_memory_now(struct proc *proc, struct proc_entry *entry);
struct proc_memory proc_memory_peak(struct proc *proc,
                                    struct proc_entry *entry);
struct proc_memory proc_memory_shared(struct proc *proc, pid_t pid);

/* These fill proc->text, and leave it empty on failure. */
bool proc_read(struct proc *proc, pid_t pid, const char *name);
bool proc_read_link(struct proc *proc, pid_t pid, const char *name);

#endif
