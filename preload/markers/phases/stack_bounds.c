#include "markers/phases/stack_bounds.h"

#include <pthread.h>
#include <sys/auxv.h>
#include <sys/resource.h>

#define MAX_STACK_SIZE (UINT64_C(1) << 40)

enum {
	DESCRIPTOR_WORDS = 224, /* fewer than glibc's struct pthread has */
	MAX_TLS_SIZE = 1 << 20,
	MIN_STACK_SIZE = 16 << 10,
	MAX_MAIN_STACK_SIZE = 64 << 20, /* the kernel reserves more */
};

/* Whether two words of struct pthread are the stack's address and size. */
static bool is_block_of(const struct stack_bounds *block, uintptr_t self)
{
	return block->size >= MIN_STACK_SIZE && block->size < self &&
	       block->size < MAX_STACK_SIZE && stack_holds(block, self) &&
	       block->low + block->size - self < MAX_TLS_SIZE;
}

/*
 * pthread_getattr_np() calls malloc, which may be hooked. So we scan glibc's
 * struct pthread, which lies at the top of the thread's stack and holds the
 * stack's address and size in adjacent words.
 */
static struct stack_bounds from_descriptor(void)
{
	uintptr_t self = (uintptr_t)pthread_self();
	const uintptr_t *words = (const uintptr_t *)self;

	for (int i = 0; i < DESCRIPTOR_WORDS; i++) {
		struct stack_bounds block = { words[i], words[i + 1] };

		if (is_block_of(&block, self))
			return block;
	}
	return (struct stack_bounds){ 0 };
}

/* The kernel puts the program's name at the very top. */
static struct stack_bounds of_main_thread(void)
{
	uintptr_t top = getauxval(AT_EXECFN);
	struct rlimit limit;

	if (top < MAX_MAIN_STACK_SIZE || getrlimit(RLIMIT_STACK, &limit) != 0)
		return (struct stack_bounds){ 0 };
	if (limit.rlim_cur > MAX_MAIN_STACK_SIZE)
		limit.rlim_cur = MAX_MAIN_STACK_SIZE;
	return (struct stack_bounds){ top - limit.rlim_cur, limit.rlim_cur };
}

struct stack_bounds stack_bounds_find(void)
{
	struct stack_bounds stack = from_descriptor();

	return stack.size ? stack : of_main_thread();
}
