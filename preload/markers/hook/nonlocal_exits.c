/* Ends the phases that a longjmp or an abort cuts short. */

#include "markers/base/machine.h"
#include "markers/fastpath/dispatch.h"
#include "markers/hook/hooks.h"
#include "markers/phases/checkpoint.h"

static void jump_entered(struct call *call)
{
	uintptr_t target = jump_buffer_stack((void *)call->arguments[0]);

	/* + 1 includes a call made by the target frame itself. */
	if (target)
		calls_abandon(thread_current(),
		              (uintptr_t)call->stack_arguments, target + 1);
}

static void abort_entered(struct call *call)
{
	(void)call;
	checkpoint_all();
}

void nonlocal_exits_watch(void)
{
	static const struct hook rows[] = {
		{ "longjmp", .enter = jump_entered, .entry_only = true },
		{ "_longjmp", .enter = jump_entered, .entry_only = true },
		{ "siglongjmp", .enter = jump_entered, .entry_only = true },
		{ "__longjmp_chk", .enter = jump_entered, .entry_only = true },
		{ "abort", .enter = abort_entered, .entry_only = true },
	};
	static bool watching;

	if (!watching)
		hooks_install("libc.so.*", rows, sizeof rows / sizeof *rows);
	watching = true;
}
