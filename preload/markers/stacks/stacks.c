#include "markers/stacks/stacks.h"

#include "format/stack_records.h"
#include "markers/base/output.h"
#include "markers/stacks/stack_record.h"
#include "markers/stacks/unwinder.h"
#include "sys/kernel.h"
#include "sys/readable.h"

#include <pthread.h>
#include <signal.h>

#define SKIPPED(reason) "--stacks was skipped: " reason "."

/* What a capture may use of its thread's stack, with a margin. */
enum {
	STACK_NEEDED = 8 << 10
};

/* Why this process records no stacks, or NULL. */
static const char *skip_note;

/* Error-checking, so that a signal handler that locks again cannot hang. */
static const pthread_mutex_t unlocked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static pthread_mutex_t capturing = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
static bool had_threads;

/* The directory has a link for each thread, and two of its own. */
static bool may_have_threads(void)
{
	struct stat tasks;

	return sys_stat(AT_FDCWD, "/proc/self/task", &tasks, 0) != 0 ||
	       tasks.st_nlink != 3;
}

/* A capture holds the loader's lock, which a forked child must not inherit. */
static void before_fork(void)
{
	pthread_mutex_lock(&capturing);
	had_threads = may_have_threads();
}

static void in_parent(void)
{
	pthread_mutex_unlock(&capturing);
}

static void in_child(void)
{
	capturing = unlocked;
	/* One of the program's other threads may have held that lock. */
	if (had_threads)
		skip_note = SKIPPED("unwinding could hang in the forked "
		                    "copy of a program with threads");
}

void stacks_start(void)
{
	if (!unwinder_load())
		skip_note = SKIPPED("libunwind.so.8 is missing, or was when "
		                    "phasetrace was built");
	else if (pthread_atfork(before_fork, in_parent, in_child) != 0)
		skip_note = SKIPPED("memory ran out");
}

/* A thread's stack ends at a guard page, but a signal stack may have none. */
static bool stack_has_room(void)
{
	const char *here = __builtin_frame_address(0);
	stack_t signal_stack;

	if (sigaltstack(NULL, &signal_stack) == 0 &&
	    signal_stack.ss_flags & SS_ONSTACK)
		return here - (const char *)signal_stack.ss_sp >= STACK_NEEDED;
	return readable(here - STACK_NEEDED, STACK_NEEDED);
}

static void capture(uint64_t spawn_ns)
{
	static uintptr_t calls[PT_MAX_FRAMES];

	if (pthread_mutex_lock(&capturing) != 0)
		return;
	stack_record(spawn_ns, calls, unwinder_walk(calls, PT_MAX_FRAMES));
	pthread_mutex_unlock(&capturing);
}

void stacks_capture(uint64_t spawn_ns)
{
	const char *reason = skip_note;
	sigset_t all, before;

	if (!reason && !stack_has_room())
		reason = SKIPPED("too little of a thread's stack was left");
	if (reason) {
		note_text(reason);
		return;
	}
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	capture(spawn_ns);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}
