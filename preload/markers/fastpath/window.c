#include "markers/fastpath/window.h"

#include "markers/base/machine.h"
#include "markers/elf/objects.h"
#include "sys/readable.h"

enum {
	ADDRESS_BITS = 48
};

struct caller {
	uintptr_t return_address;
	uint64_t key;
	size_t frame_size;
};

static void measure_caller(struct thread *thread, void *data)
{
	struct caller *caller = data;

	caller->frame_size = caller_frame_size(caller->return_address);
	table_put(&thread->callers, caller->key, (void *)caller->frame_size);
}

/* After a dlclose, other code may come to lie at the same address. */
static size_t frame_size_at(struct thread *thread, uintptr_t return_address)
{
	struct caller caller = {
		.return_address = return_address,
		.key = return_address ^ objects_unloaded << ADDRESS_BITS,
	};

	caller.frame_size = (size_t)table_get(&thread->callers, caller.key);
	if (!caller.frame_size)
		slow_path(thread, measure_caller, &caller);
	return caller.frame_size;
}

static size_t wanted_size(struct thread *thread, const uintptr_t *registers,
                          uintptr_t stack)
{
	size_t size = frame_size_at(thread, registers[RETURN_ADDRESS]);
	uintptr_t frame_pointer = registers[FRAME_POINTER];

	if (size == FRAME_UNKNOWN)
		return DEFAULT_WINDOW;
	if (size == FRAME_BY_POINTER) {
		size = frame_pointer - stack;
		/* The caller has switched stacks, as coroutines do. */
		if (frame_pointer < stack ||
		    (size > MAX_WINDOW &&
		     !(stack_holds(&thread->stack, stack) &&
		       stack_holds(&thread->stack, frame_pointer))))
			return DEFAULT_WINDOW;
	}
	return size;
}

struct span {
	uintptr_t start, end;
};

static void cut_to_readable(struct thread *thread, void *data)
{
	struct span *span = data;

	(void)thread;
	for (uintptr_t page = (span->start | (MIN_PAGE_SIZE - 1)) + 1;
	     page < span->end; page += MIN_PAGE_SIZE) {
		if (!readable((void *)page, 1))
			span->end = page;
	}
}

size_t window_size(struct thread *thread, const uintptr_t *registers,
                   uintptr_t stack, size_t limit)
{
	size_t size = wanted_size(thread, registers, stack);
	struct span span = { stack - 1, stack + (size < limit ? size : limit) };

	/* A coroutine's stack can end right above its first frame. */
	if (span.start / MIN_PAGE_SIZE != (span.end - 1) / MIN_PAGE_SIZE &&
	    !(stack_holds(&thread->stack, stack) &&
	      stack_holds(&thread->stack, span.end)))
		slow_path(thread, cut_to_readable, &span);
	return span.end - stack;
}
