#include "markers/fastpath/guard.h"
#include "markers/base/host.h"
#include "markers/base/machine.h"
#include "markers/base/output.h"
#include "sys/kernel.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>

enum {
	MAX_NESTED_HANDLERS = 4
};

static uint64_t set_signal_mask(uint64_t mask)
{
	uint64_t old = 0;

	SYSCALL(SYS_rt_sigprocmask, SIG_SETMASK, &mask, &old, sizeof mask);
	return old;
}

static void run_muted(char *vector_state, struct thread *thread,
                      slow_work *work, void *data)
{
	if (this_thread.muted) {
		work(thread, data);
		return;
	}
	mute();
	int saved_errno = errno;

	this_thread.current = thread;
	vectors_save(vector_state);
	work(thread, data);
	vectors_restore(vector_state);
	this_thread.current = NULL;
	errno = saved_errno;
	unmute(false);
}

void slow_path_unblocked(struct thread *thread, slow_work *work, void *data)
{
	run_muted(thread->vector_state, thread, work, data);
}

/* Blocks signals: a handler that ran while muted would not be counted. */
void slow_path(struct thread *thread, slow_work *work, void *data)
{
	if (this_thread.muted) {
		work(thread, data);
		return;
	}

	uint64_t mask = set_signal_mask(UINT64_MAX);
	run_muted(thread->vector_state, thread, work, data);
	set_signal_mask(mask);
}

static struct thread *reuse_state(void)
{
	struct thread *thread = __atomic_load_n(&all_threads, __ATOMIC_ACQUIRE);

	for (; thread; thread = thread->next) {
		if (!thread->in_use &&
		    !__atomic_exchange_n(&thread->in_use, true,
		                         __ATOMIC_ACQUIRE))
			break;
	}
	return thread;
}

static struct thread *map_state(void)
{
	long pages = SYSCALL(SYS_mmap, NULL, sizeof(struct thread),
	                     PROT_READ | PROT_WRITE,
	                     MAP_PRIVATE | MAP_ANONYMOUS, -1);
	struct thread *thread = pages < 0 ? NULL : (struct thread *)pages;

	if (!thread)
		return NULL;

	thread->in_use = true;
	while (!__atomic_compare_exchange_n(&all_threads, &thread->next, thread,
	                                    true, __ATOMIC_RELEASE,
	                                    __ATOMIC_RELAXED))
		continue;
	return thread;
}

static void note_no_memory(struct thread *none, void *unused)
{
	(void)none, (void)unused;
	note_text("Some threads' phases are missing: their process had no "
	          "memory or address space to spare.");
}

static void report_no_memory(void)
{
	static _Alignas(64) char vector_state[VECTOR_STATE_SIZE];
	static bool reported;

	if (!__atomic_exchange_n(&reported, true, __ATOMIC_RELAXED))
		run_muted(vector_state, NULL, note_no_memory, NULL);
}

void thread_create(struct thread **link)
{
	uint64_t mask = set_signal_mask(UINT64_MAX);

	if (!*link) {
		struct thread *thread = reuse_state();

		*link = thread ? thread : map_state();
		if (*link)
			slow_path_unblocked(*link, thread_init, NULL);
		else
			report_no_memory();
		this_thread.ended = !this_thread.first;
	}
	set_signal_mask(mask);
}

struct thread *thread_current(void)
{
	if (this_thread.current || this_thread.ended)
		return this_thread.current;
	if (!this_thread.first)
		thread_create(&this_thread.first);

	struct thread *thread = this_thread.first;
	return thread && !thread->busy ? thread : NULL;
}

/* A vfork child runs on its parent's memory, thread-local variables too. */
static bool is_vfork_child(void)
{
	if (this_thread.vfork_checks == 0)
		return false;
	if (!in_own_process())
		return true;
	this_thread.vfork_checks--;
	return false;
}

struct thread *thread_of_vfork_parent(void)
{
	return !this_thread.muted && !hooks_disabled && is_vfork_child()
	               ? this_thread.first
	               : NULL;
}

struct thread *thread_find_idle(void)
{
	struct thread **link = &this_thread.first;

	if (this_thread.ended || is_vfork_child())
		return NULL;
	for (int level = 0; level < MAX_NESTED_HANDLERS; level++) {
		if (!*link)
			thread_create(link);
		if (!*link || !(*link)->busy)
			return *link;
		link = &(*link)->nested;
	}
	return NULL;
}
