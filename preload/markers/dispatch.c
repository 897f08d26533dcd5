/* What the thunk calls, at each entry and return. This file is lean. */

#include "markers/machine.h"
#include "markers/readable.h"
#include "markers/sites.h"

#include <unwind.h>

enum {
	WINDOW_SIZE = 1024,
	/* What a timed call takes of the stack, and what all may take of it. */
	CALL_STACK_COST = WINDOW_SIZE + 192,
	STACK_SHARE = 4,
	/* Deeper calls are only counted, which leaves totals as they are. */
	MAX_RECURSION = 256,
	MAX_FOREIGN_RECURSION = 8,
	MAX_FOREIGN_STACK = 256 << 10,
};

static void call_enter(struct thread *thread, void *data)
{
	struct call *call = data;

	(void)thread;
	call->hook->enter(call);
}

static void call_leave(struct thread *thread, void *data)
{
	struct call *call = data;

	(void)thread;
	call->hook->leave(call);
}

/* `registers` is NULL if the call does not return. */
static void close_call(struct thread *thread, struct frame *frame,
                       uintptr_t *registers)
{
	struct call call = { frame->hook, NULL, NULL,
		             registers ? registers + RESULT_REGISTER : NULL,
		             frame->scratch };

	frame_close(thread, frame);
	if (call.hook)
		outside_interruptibly(thread, call_leave, &call);
}

/* Only on the thread's own stack does a lower address mean a later call. */
static bool is_deeper(const struct thread *thread, uintptr_t stack,
                      uintptr_t other)
{
	return stack < other && stack_holds(&thread->stack, stack) &&
	       stack_holds(&thread->stack, other);
}

/* Closes the calls on top that were left by a jump which we did not see. */
static void close_skipped(struct thread *thread, uintptr_t stack)
{
	while (thread->depth > 0) {
		struct frame *top = &thread->frames[thread->depth - 1];

		if (top->stack != stack && !is_deeper(thread, top->stack, stack))
			break;
		close_call(thread, top, NULL);
	}
}

static bool is_skipped(const struct thread *thread, uintptr_t stack,
                       uintptr_t from, uintptr_t target)
{
	if (stack_holds(&thread->stack, stack))
		return is_deeper(thread, stack, target);
	if (target - from > MAX_FOREIGN_STACK)
		target = from + MAX_FOREIGN_STACK;
	return from <= stack && stack < target;
}

void calls_abandon(struct thread *thread, uintptr_t from, uintptr_t target)
{
	/* A handler that jumps away never returns to the hook it interrupted. */
	for (struct thread *level = this_thread.first; level;
	     level = level->interrupter) {
		if (level != thread &&
		    is_skipped(level, level->busy, from, target))
			level->busy = 0;
		if (level != thread && level->busy)
			continue;
		for (uint32_t i = level->depth; i-- > 0;) {
			struct frame *frame = &level->frames[i];

			if (i < level->depth &&
			    is_skipped(level, frame->stack, from, target))
				close_call(level, frame, NULL);
		}
	}
}

static bool has_room(const struct thread *thread, const struct tally *tally,
                     uintptr_t stack)
{
	const struct stack_bounds *bounds = &thread->stack;
	uint32_t recursion = tally ? tally->open : 0;

	if (thread->depth == MAX_DEPTH)
		return false;
	if (!stack_holds(bounds, stack))
		return recursion < MAX_FOREIGN_RECURSION;
	return recursion < MAX_RECURSION &&
	       (thread->depth + 1) * (uintptr_t)CALL_STACK_COST <=
	               bounds->size / STACK_SHARE;
}

/* Returns whether it pushed a frame. */
static bool enter_use(struct thread *thread, const struct use *use,
                      uintptr_t *registers, char *stack)
{
	struct call call = { use->hook, registers, stack, NULL, 0 };
	struct tally *tally =
		use->name.text ? tally_of(thread, &use->name) : NULL;
	bool leaves = use->hook && use->hook->leave;

	if (use->marker != NO_MARKER && thread->calls)
		thread->calls[use->marker].count++;
	if ((tally || leaves) && !has_room(thread, tally, (uintptr_t)stack)) {
		if (tally)
			tally_count_untimed(thread, tally);
		return false;
	}
	if (use->hook && use->hook->enter)
		outside_interruptibly(thread, call_enter, &call);

	struct frame *frame = tally || leaves ? frame_push(thread, tally) : NULL;
	if (!frame)
		return false;
	frame->stack = (uintptr_t)stack;
	frame->hook = leaves ? use->hook : NULL;
	frame->scratch = call.scratch;
	if (tally)
		frame_start(thread, frame);
	return true;
}

static void probe(struct thread *thread, void *data)
{
	uintptr_t *address = data;

	(void)thread;
	if (!readable((void *)*address, 1))
		*address = 0;
}

/* A coroutine's stack can end right above its first frame. */
static intptr_t window_size(struct thread *thread, uintptr_t stack)
{
	uintptr_t next_page = ((stack - 1) | (SMALLEST_PAGE - 1)) + 1;
	uintptr_t probed = next_page;

	if (next_page - stack >= WINDOW_SIZE ||
	    (stack_holds(&thread->stack, stack) &&
	     stack_holds(&thread->stack, next_page)))
		return WINDOW_SIZE;
	outside(thread, probe, &probed);
	return probed ? WINDOW_SIZE : (intptr_t)(next_page - stack);
}

struct route hook_enter(const struct site *site, uintptr_t *registers,
                        char *stack_arguments)
{
	struct route route = { site->original, ROUTE_BY_JUMP };
	struct thread *thread = thread_claim();
	bool framed = false;

	if (!thread)
		return route;
	close_skipped(thread, (uintptr_t)stack_arguments);
	for (const struct use *use = site->uses; use; use = use->next)
		framed |= enter_use(thread, use, registers, stack_arguments);
	if (framed)
		route.window = window_size(thread, (uintptr_t)stack_arguments);
	thread_release(thread);
	return route;
}

/* Frames above the call's are open phases, coroutines' calls, or skipped. */
static void leave(struct thread *thread, uintptr_t stack, uintptr_t *registers)
{
	for (uint32_t i = thread->depth; i-- > 0;) {
		struct frame *frame = &thread->frames[i];

		/* A callback may have closed phases further down. */
		if (i >= thread->depth)
			continue;
		if (frame->stack == stack)
			close_call(thread, frame, registers);
		else if (is_deeper(thread, frame->stack, stack))
			close_call(thread, frame, NULL);
		else if (is_deeper(thread, stack, frame->stack))
			break;
	}
}

void hook_leave(uintptr_t *registers, char *stack_arguments)
{
	struct thread *thread = thread_claim();

	if (!thread)
		return;
	leave(thread, (uintptr_t)stack_arguments, registers);
	thread_release(thread);
}

/*
 * Takes the frame being unwound to be the innermost call's. Asking the unwinder
 * would mean knowing which it is: programs bring their own.
 */
int hook_unwind(int version, int actions)
{
	struct thread *thread =
		actions & _UA_CLEANUP_PHASE ? thread_claim() : NULL;

	(void)version;
	if (!thread)
		return _URC_CONTINUE_UNWIND;
	for (uint32_t i = thread->depth; i-- > 0;) {
		if (thread->frames[i].stack) {
			leave(thread, thread->frames[i].stack, NULL);
			break;
		}
	}
	thread_release(thread);
	return _URC_CONTINUE_UNWIND;
}
