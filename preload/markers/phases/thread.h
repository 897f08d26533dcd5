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
	RECORD_BUFFER_SIZE = 24 << 10,
	VECTOR_STATE_SIZE = 4 << 10,
};

/* A long phase is listed: it gets a record. Short ones are only summed here. */
struct sum {
	uint64_t count;
	uint64_t wall_ns;
	uint64_t self_ns;
	uint64_t gc_ns;
	uint64_t counted;       /* by --counter */
	uint64_t written_count; /* `count` at the last checkpoint */
};

/* One thread's totals for one phase name. */
struct tally {
	struct tally *next;
	uint32_t open;      /* how many such phases are open */
	struct sum sums[2]; /* [1] is for recursive phases */
	char name[];
};

/* Values that cost too much to read at every call, and so are cached. */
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
	uint64_t valid_ticks; /* how long after `set` to extrapolate */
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
	struct tally *tally;     /* NULL if it is not a phase */
	uintptr_t stack;         /* address of the stack arguments, or 0 */
	const struct hook *hook; /* of its call, or NULL */
	uintptr_t scratch;
	size_t stack_used; /* by this call's thunk and the outer ones */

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
	bool listed;     /* gets a record even if it is short */
	bool frequent;   /* see PHASE_FREQUENT */
	bool tentative;  /* see PHASE_TENTATIVE */
	bool written;    /* the trace has it as PT_OPEN */
	bool by_program; /* begun through phasetrace.h */
};

struct marker_calls {
	uint64_t count;
	uint64_t written_count;
};

/* Never freed, so that an exiting thread can read the other threads' states. */
struct thread {
	_Alignas(64) char vector_state[VECTOR_STATE_SIZE];

	struct thread *next;   /* in all_threads */
	struct thread *nested; /* used by a handler while we are busy */
	uintptr_t busy;        /* stack address of the claim, or 0 */
	bool in_use;
	bool has_record;
	bool wants_checkpoint;
	uint32_t number;
	uint32_t tid;

	uint32_t depth;
	uint32_t overflow; /* phasetrace_begin calls past MAX_DEPTH */
	uint32_t text_size;
	uint64_t last_id;
	struct stopwatch watch;
	struct reading reading;
	struct stack_bounds stack;
	struct perf_counter perf;

	uint32_t checkpoints;
	uint64_t next_checkpoint_ns;
	uint64_t next_sums_ns;
	uint64_t created_ns;

	uint32_t gc_depth;
	uint64_t gc_start_ns;

	/* The innermost running wrapper of libphasetrace.so. */
	uint64_t wrapper_symbol;
	uintptr_t wrapper_stack;

	struct table callers; /* return address to frame size */
	struct table tallies_by_name, tallies_by_argument;
	struct tally *tallies;
	struct arena arena;
	struct marker_calls *calls; /* one for each marker */

	struct frame frames[MAX_DEPTH];
	char text[THREAD_TEXT_SIZE];

	/* Records of frequent phases, which wait to be written as a bundle. */
	char *held; /* NULL until the first */
	size_t held_size;
	uint64_t held_since_ns;

	char buffer[RECORD_BUFFER_SIZE];
};

/* Thread-local, and so kept small. `first` is mapped at the first hook. */
struct thread_slot {
	struct thread *first;
	struct thread *current; /* the state whose callback is running */
	bool muted;             /* our own code is running: no hook fires */
	bool ended;             /* also set if its state cannot be mapped */
	bool exiting;           /* the exit checkpoint has been written */
	uint8_t vfork_checks;   /* how many more calls check for vfork */
};

extern __thread struct thread_slot this_thread
	__attribute__((tls_model("initial-exec")));

/* The list of all states, including unused ones that wait for reuse. */
extern struct thread *all_threads;

/* Once this is set, every hook only passes its call on. */
extern bool hooks_disabled;

/* The --marker patterns. Fixed before any thread has a state. */
extern size_t marker_count;
extern const char **marker_patterns;

void threads_start(void);
void threads_after_fork(void);

/* Initializes a new or reused state for the calling thread. */
void thread_init(struct thread *thread, void *unused);

typedef void slow_work(struct thread *thread, void *data);

/* Stops hooks from firing on this thread. Pass the result to unmute(). */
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
