/* The functions that hook_thunk calls at each entry, return and unwind. */

#include "markers/fastpath/dispatch.h"
#include "markers/base/host.h"
#include "markers/base/machine.h"
#include "markers/fastpath/window.h"
#include "markers/phases/checkpoint.h"

#include <unwind.h>

enum {
	/* A thunk uses this much stack, plus its window. */
	THUNK_FRAME_SIZE = 160,
	STACK_SHARE = 8, /* all thunks together may use 1/8 of the stack */
	/* Deeper recursion is only counted: outer calls include its time. */
	MAX_RECURSION = 256,
	/* Limits for a coroutine's or signal stack, whose size is unknown. */
	MAX_FOREIGN_RECURSION = 8,
	MAX_FOREIGN_WINDOW = 4 << 10,
	MAX_FOREIGN_STACK = 256 << 10,
};

/* A call that is being entered. */
struct call_entry {
	uintptr_t *registers;
	uintptr_t stack;
	size_t window;
	bool framed; /* some use has pushed a frame for it */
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

static void call_describe(struct thread *thread, void *data)
{
	struct call *call = data;

	(void)thread;
	call->hook->describe(call);
}

static void describe_if_long(struct thread *thread, struct frame *frame,
                             struct call call)
{
	frame->stop_ns = stopwatch_read(&thread->watch);
	call.scratch = frame->id;
	if (frame->stop_ns - frame->start_ns >= granularity_ns)
		slow_path_unblocked(thread, call_describe, &call);
}

/* `registers` is NULL if the call does not return. */
static void close_call(struct thread *thread, struct frame *frame,
                       uintptr_t *registers)
{
	const struct hook *hook = frame->hook;
	uintptr_t *result = registers ? registers + RESULT_REGISTER : NULL;
	struct call call = { hook, NULL, NULL, result, frame->scratch };

	if (hook && hook->describe && result)
		describe_if_long(thread, frame, call);
	if (hook && hook->name_of_argument && result && !(uint8_t)*result)
		frame_discard(thread, frame);
	else
		frame_close(thread, frame);
	if (hook && hook->leave)
		slow_path_unblocked(thread, call_leave, &call);
}

/* Only on the thread's own stack does a lower address mean a later call. */
static bool is_deeper(const struct thread *thread, uintptr_t stack,
                      uintptr_t other)
{
	return stack < other && stack_holds(&thread->stack, stack) &&
	       stack_holds(&thread->stack, other);
}

/* Closes the top calls if a longjmp that we did not see has left them. */
static void close_skipped(struct thread *thread, uintptr_t stack)
{
	while (thread->depth > 0) {
		struct frame *top = &thread->frames[thread->depth - 1];

		if (top->stack != stack &&
		    !is_deeper(thread, top->stack, stack))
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
	/* A handler that longjmps abandons the hook that it interrupted. */
	for (struct thread *level = this_thread.first; level;
	     level = level->nested) {
		if (level != thread &&
		    is_skipped(level, level->busy, from, target))
			frames_recover(level);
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
                     const struct call_entry *entry)
{
	const struct stack_bounds *bounds = &thread->stack;
	uint32_t depth = thread->depth, recursion = tally ? tally->open : 0;
	size_t needed = entry->window + THUNK_FRAME_SIZE;
	size_t taken = depth ? thread->frames[depth - 1].stack_used : 0;

	if (depth == MAX_DEPTH)
		return false;
	if (!stack_holds(bounds, entry->stack))
		return recursion < MAX_FOREIGN_RECURSION &&
		       entry->window <= MAX_FOREIGN_WINDOW;
	return recursion < MAX_RECURSION &&
	       taken + needed <= bounds->size / STACK_SHARE &&
	       needed <= (entry->stack - bounds->low) / STACK_SHARE;
}

static void name_argument(struct thread *thread, void *data)
{
	const struct call *call = data;
	uintptr_t object = call->arguments[0];
	struct name name =
		name_of(call->hook->name_of_argument((void *)object), SIZE_MAX);
	struct tally *tally = tally_of(thread, &name);

	if (tally)
		table_put(&thread->tallies_by_argument, object, tally);
}

/* NULL if the call is not a phase. */
static struct tally *tally_for(struct thread *thread, const struct use *use,
                               struct call *call)
{
	if (!use->hook || !use->hook->name_of_argument)
		return use->name.text ? tally_of(thread, &use->name) : NULL;
	if (!table_get(&thread->tallies_by_argument, call->arguments[0]))
		slow_path_unblocked(thread, name_argument, call);
	return table_get(&thread->tallies_by_argument, call->arguments[0]);
}

static void enter_use(struct thread *thread, const struct use *use,
                      struct call_entry *entry)
{
	const struct hook *hook = use->hook;
	struct call call = { hook, entry->registers, (void *)entry->stack, NULL,
		             0 };
	struct tally *tally = tally_for(thread, use, &call);
	bool needs_frame = tally || (hook && hook->leave);
	bool needs_window = !(hook && hook->name_of_argument);

	if (hook && hook->fired)
		*hook->fired = true;
	if (needs_frame && !entry->framed && needs_window)
		entry->window =
			window_size(thread, entry->registers, entry->stack,
		                    hook ? DEFAULT_WINDOW : MAX_WINDOW);
	if (needs_frame && !has_room(thread, tally, entry)) {
		if (tally)
			tally_count_untimed(thread, tally);
		return;
	}
	if (hook && hook->enter)
		slow_path_unblocked(thread, call_enter, &call);

	struct frame *frame = needs_frame ? frame_push(thread, tally) : NULL;
	if (!frame)
		return;
	frame->stack = entry->stack;
	frame->stack_used += entry->window + THUNK_FRAME_SIZE;
	frame->hook = hook;
	frame->scratch = call.scratch;
	frame->frequent = hook && hook->frequent;
	entry->framed = true;
	if (tally)
		frame_start(thread, frame);
}

/* Returns false if our libc wrapper has already counted this call. */
static bool count_use(struct thread *thread, const struct site *site,
                      const struct use *use, uintptr_t stack)
{
	if (use->marker == NO_MARKER)
		return true;
	if (site->is_wrapper) {
		thread->wrapper_symbol = use->symbol;
		thread->wrapper_stack = stack;
	} else if (use->symbol == thread->wrapper_symbol) {
		return false;
	}
	if (thread->calls)
		thread->calls[use->marker].count++;
	return true;
}

static void count_in_vfork_child(const struct site *site, uintptr_t stack)
{
	struct thread *parent = thread_of_vfork_parent();

	for (const struct use *use = site->uses; parent && use; use = use->next)
		count_use(parent, site, use, stack);
}

/* libc still calls functions after the last exit handler: it flushes stdio. */
static void finish_hook(struct thread *thread)
{
	if (this_thread.exiting)
		slow_path(thread, write_totals, NULL);
	thread_release(thread);
}

struct route hook_enter(const struct site *site, uintptr_t *registers,
                        char *stack_arguments)
{
	struct call_entry entry = { registers, (uintptr_t)stack_arguments, 0,
		                    false };
	struct thread *thread = thread_claim();

	if (!thread) {
		count_in_vfork_child(site, entry.stack);
		return (struct route){ site->original, ROUTE_BY_JUMP };
	}
	close_skipped(thread, entry.stack);
	for (const struct use *use = site->uses; use; use = use->next) {
		if (count_use(thread, site, use, entry.stack))
			enter_use(thread, use, &entry);
	}
	finish_hook(thread);
	return (struct route){ site->original, entry.framed
		                                       ? (intptr_t)entry.window
		                                       : ROUTE_BY_JUMP };
}

/* Frames above the call's own are open phases, coroutines or skipped calls. */
static void leave(struct thread *thread, uintptr_t stack, uintptr_t *registers)
{
	if (stack == thread->wrapper_stack)
		thread->wrapper_symbol = 0;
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
	/* The child of a fork has no state, and no frame for this call. */
	struct thread *thread = this_thread.first ? thread_claim() : NULL;

	if (!thread)
		return;
	leave(thread, (uintptr_t)stack_arguments, registers);
	finish_hook(thread);
}

/*
 * Assumes that the innermost hooked call is being unwound. We cannot ask the
 * unwinder, because programs bring their own and we do not know which it is.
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
