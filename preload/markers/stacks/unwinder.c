#include "markers/stacks/unwinder.h"

#include "sys/readable.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <ucontext.h>
#include <unistd.h>

#ifndef WITHOUT_LIBUNWIND

#define UNW_LOCAL_ONLY
#include <libunwind.h>

/* libunwind's names are macros for those of one architecture. */
#define QUOTED(symbol) #symbol
#define FIND(library, name) ((typeof(name) *)dlsym(library, QUOTED(name)))

static typeof(unw_init_local) *start_walk;
static typeof(unw_step) *step;
static typeof(unw_get_reg) *get_register;

/* The walk in progress. The program may be using the same libunwind. */
static _Atomic pthread_t walker;
static uintptr_t checked_page;

/* Replaces libunwind's accessor, which checks addresses through a pipe. */
static int access_memory(unw_addr_space_t space, unw_word_t address,
                         unw_word_t *value, int writing, void *context)
{
	unw_word_t *word = (unw_word_t *)address;
	uintptr_t page = address / MIN_PAGE_SIZE + 1;
	bool ours = pthread_equal(walker, pthread_self());

	(void)space, (void)context;
	if (address % sizeof *word != 0)
		page = 0; /* it may cross into the next page */
	if (!(ours && page && page == checked_page) &&
	    !readable(word, sizeof *word))
		return -UNW_EINVAL;
	if (ours)
		checked_page = page;
	if (writing)
		*word = *value;
	else
		*value = *word;
	return 0;
}

static void close_if_one_pipe(const int ends[2])
{
	struct stat first, second;

	if (fstat(ends[0], &first) == 0 && fstat(ends[1], &second) == 0 &&
	    S_ISFIFO(first.st_mode) && first.st_ino == second.st_ino) {
		close(ends[0]);
		close(ends[1]);
	}
}

/* Closes the pipe that libunwind opens, on the lowest free descriptors. */
static unw_accessors_t *initialize(typeof(unw_get_accessors) *get_accessors,
                                   unw_addr_space_t space)
{
	int lowest[2] = { -1, -1 };

	if (pipe2(lowest, O_CLOEXEC) == 0)
		close_if_one_pipe(lowest);
	unw_accessors_t *accessors = get_accessors(space);
	close_if_one_pipe(lowest);
	return accessors;
}

static bool set_up(void *library)
{
	unw_addr_space_t *space = FIND(library, unw_local_addr_space);
	__auto_type get_accessors = FIND(library, unw_get_accessors);
	__auto_type set_caching = FIND(library, unw_set_caching_policy);

	start_walk = FIND(library, unw_init_local);
	step = FIND(library, unw_step);
	get_register = FIND(library, unw_get_reg);
	if (!space || !get_accessors || !set_caching || !start_walk || !step ||
	    !get_register)
		return false;
	initialize(get_accessors, *space)->access_mem = access_memory;
	/* A cache would allocate on each new thread, and outlive a dlclose. */
	set_caching(*space, UNW_CACHE_NONE);
	return true;
}

bool unwinder_load(void)
{
	void *library = dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);

	if (library && set_up(library))
		return true;
	dlerror();
	return false;
}

size_t unwinder_walk(uintptr_t *calls, size_t capacity)
{
	/* Kept off the stack, which may be small. */
	static ucontext_t context;
	static unw_cursor_t cursor;
	unw_word_t resumes_at;
	volatile size_t count = 0; /* to gcc, getcontext returns twice */

	walker = pthread_self();
	checked_page = 0;
	if (getcontext(&context) == 0 &&
	    start_walk(&cursor, (unw_context_t *)&context) == 0) {
		while (count < capacity && step(&cursor) > 0 &&
		       get_register(&cursor, UNW_REG_IP, &resumes_at) == 0)
			calls[count++] = resumes_at - 1;
	}
	walker = 0;
	return count;
}

#else

bool unwinder_load(void)
{
	return false;
}

size_t unwinder_walk(uintptr_t *calls, size_t capacity)
{
	(void)calls, (void)capacity;
	return 0;
}

#endif
