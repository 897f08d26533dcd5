/* Initializes a thread's state, and flushes it when the thread ends. */

#include "markers/phases/thread.h"

#include "markers/base/host.h"
#include "markers/phases/checkpoint.h"
#include "markers/phases/readings.h"
#include "sys/kernel.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>

enum {
	FIRST_SUMS_NS = 100 * 1000 * 1000,
};

__thread struct thread_slot this_thread;
struct thread *all_threads;
bool hooks_disabled;
size_t marker_count;
const char **marker_patterns;

static pthread_key_t ending_key;
static bool has_ending_key;
static uint32_t last_number;

static void forget_totals(struct thread *thread)
{
	for (struct tally *tally = thread->tallies; tally;
	     tally = tally->next) {
		tally->open = 0;
		memset(tally->sums, 0, sizeof tally->sums);
	}
	if (thread->calls)
		memset(thread->calls, 0, marker_count * sizeof *thread->calls);
	thread->depth = thread->overflow = thread->text_size = 0;
	thread->gc_depth = thread->checkpoints = 0;
}

static void finish_states(struct thread *thread)
{
	while (thread) {
		struct thread *nested = thread->nested;

		checkpoint_last(thread);
		counter_thread_stop(&thread->perf);
		forget_totals(thread);
		thread->nested = NULL;
		__atomic_store_n(&thread->in_use, false, __ATOMIC_RELEASE);
		thread = nested;
	}
}

/* Re-arms itself, to run after the program's own (maybe hooked) destructors. */
static void end_thread(void *round)
{
	if (hooks_disabled)
		return;

	bool was_muted = mute();
	if ((uintptr_t)round < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
		pthread_setspecific(ending_key, (char *)round + 1);
	} else {
		this_thread.ended = true;
		finish_states(this_thread.first);
		this_thread.first = NULL;
	}
	unmute(was_muted);
}

void thread_init(struct thread *thread, void *unused)
{
	(void)unused;
	thread->number = __atomic_add_fetch(&last_number, 1, __ATOMIC_RELAXED);
	thread->tid = (uint32_t)SYSCALL(SYS_gettid);
	thread->last_id = (uint64_t)thread->number << PT_CALL_BITS;
	thread->busy = 0;
	thread->wrapper_symbol = 0;
	thread->has_record = false;
	thread->wants_checkpoint = true;
	thread->reading = (struct reading){ 0 };
	thread->stack = stack_bounds_find();
	thread->created_ns = clock_now();
	thread->next_checkpoint_ns = 0;
	thread->next_sums_ns = thread->created_ns + FIRST_SUMS_NS;
	if (!thread->calls && marker_count > 0)
		thread->calls = arena_alloc(
			&thread->arena, marker_count * sizeof *thread->calls);
	counter_thread_start(&thread->perf);
	if (has_ending_key && thread == this_thread.first)
		pthread_setspecific(ending_key, (void *)1);
}

void threads_start(void)
{
	own_pid = sys_getpid();
	has_ending_key = pthread_key_create(&ending_key, end_thread) == 0;
}

/* The old states stay mapped: the code that forked may be using one. */
void threads_after_fork(void)
{
	for (struct thread *thread = all_threads; thread; thread = thread->next)
		counter_thread_forget(&thread->perf);
	own_pid = sys_getpid();
	all_threads = NULL;
	this_thread.first = NULL;
	this_thread.vfork_checks = 0;
	this_thread.exiting = false;
}
