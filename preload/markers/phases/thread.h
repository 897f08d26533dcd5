#ifndef PT_MARKERS_PHASES_THREAD_H
#define PT_MARKERS_PHASES_THREAD_H

/* What the module keeps for each thread. fastpath/guard.h controls access. */

#include "markers/base/arena.h"
#include "markers/base/table.h"
#include "markers/phases/counter.h"
#include "markers/phases/stack_bounds.h"

#include <sys/types.h>

enum {
	MAX_DEPTH = 1024,
	MAX_NAME_LENGTH = 4095,
	MAX_PHASE_TEXT = 16 << 10, /* its arguments and unit */
	THREAD_TEXT_SIZE = 64 << 10,
	OUTBOX_SIZE = 24 << 10,
	VECTOR_STATE_SIZE = 4 << 10,
};

struct sum {
	uint64_t count;
	uint64_t wall_ns;
	uint64_t self_ns;
	uint64_t gc_ns;
	uint64_t counted;
	uint64_t written_count;
};

/* All that a thread knows of one name. */
struct tally {
	struct tally *next;
	uint32_t open;      /* how many phases of this name are */
	struct sum sums[2]; /* the second is of those inside another */
	char name[];
};

/* What costs too much to read at every call. */
struct reading {
	uint64_t time_ns;
	uint64_t cpu_ns;
	uint64_t user_ns;
	uint64_t rss_time_ns;
	uint32_t rss_kib;
};

struct moment {
	uint64_t ticks, ns;
};

/* See fastpath/stopwatch.h. A zeroed struct is ready for use. */
struct stopwatch {
	struct moment set, calibrated;
	uint64_t valid_ticks; /* for how long after it was set */
	uint64_t scale;       /* nanoseconds per tick, or 0 if unknown */
	uint64_t latest_ns;
};

/* Each string in a phase's text starts with one of these. */
enum text_tag {
	TEXT_ARGUMENT = 'a',
	TEXT_UNIT = 'u',
};

/* An open phase, a running call of a hooked function, or both. */
struct frame {
	struct tally *tally; /* NULL if it is no phase */
	uintptr_t stack;     /* where its call's arguments are; 0 if no call */
	const struct hook *hook; /* of its call, or NULL */
	uintptr_t scratch;
	size_t stack_taken; /* by the thunks of this call and those around it */

	uint64_t id;
	uint64_t start_ns;
	uint64_t stop_ns; /* 0 while its clock runs */
	uint64_t children_ns;
	uint64_t summed_ns; /* the part of children_ns that is in sums */
	uint64_t gc_start_ns;
	uint64_t counter_start;
	struct reading start;
	uint32_t text_start;
	uint32_t text_size;

	bool recursive;
	bool listed;     /* however short */
	bool frequent;   /* see PHASE_FREQUENT */
	bool announced;  /* the trace holds it as open */
	bool by_program; /* begun through phasetrace.h */
};

struct marker_calls {
	uint64_t count;
	uint64_t written_count;
};

/* Never freed, so that an exiting thread may read all the others'. */
struct thread {
	_Alignas(64) char vector_state[VECTOR_STATE_SIZE];

	struct thread *next;        /* among all */
	struct thread *interrupter; /* for signal handlers, while it is busy */
	uintptr_t busy;             /* where on the stack it was claimed */
	bool taken;
	bool introduced;
	bool wants_checkpoint;
	uint32_t number;
	uint32_t tid;

	uint32_t depth;
	uint32_t unopened; /* phasetrace_begin calls past MAX_DEPTH */
	uint32_t text_size;
	uint64_t last_id;
	struct stopwatch watch;
	struct reading reading;
	struct stack_bounds stack;
	struct perf_counter perf;

	uint32_t checkpoints;
	uint64_t next_checkpoint_ns;
	uint64_t next_sums_ns;
	uint64_t born_ns;

	uint32_t gc_depth;
	uint64_t gc_start_ns;

	/* The last of the library's wrappers to be called, while it runs. */
	uint64_t wrapper_symbol;
	uintptr_t wrapper_stack;

	struct table callers; /* the sizes of their frames */
	struct table tallies_by_name, tallies_by_argument;
	struct tally *tallies;
	struct store store;
	struct marker_calls *calls; /* one for each marker */

	struct frame frames[MAX_DEPTH];
	char text[THREAD_TEXT_SIZE];
	size_t waiting; /* bytes of records at the start of the outbox */
	char outbox[OUTBOX_SIZE];
};

struct thread_slot {
	struct thread *first;
	struct thread *serving; /* the one whose hook runs a callback */
	bool muted;             /* our own code is running: no hook fires */
	bool retired;           /* it has ended, or has no memory for us */
	bool exiting;           /* nothing will write its totals later */
	uint8_t vfork_checks;   /* how many more calls may be a child's */
};

extern __thread struct thread_slot this_thread
	__attribute__((tls_model("initial-exec")));

/* Every state there has been. Those in use are `taken`. */
extern struct thread *all_threads;

/* No hook is to do anything from now on. */
extern bool stood_down;

/* The --marker patterns. Fixed before any thread has a state. */
extern size_t marker_count;
extern const char **marker_patterns;

void threads_start(void);
void threads_after_fork(void);

/* Makes a new or reused state this thread's. Not lean. */
void thread_adopt(struct thread *thread, void *unused);

typedef void outside_work(struct thread *thread, void *data);

/* Returns what to pass to unmute(). */
static inline bool mute(void)
{
	bool was_muted = this_thread.muted;

	this_thread.muted = true;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return was_muted;
}

static inline void unmute(bool was_muted)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	this_thread.muted = was_muted;
}

#endif
