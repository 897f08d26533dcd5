#include "markers/hook/nonlocal_exits.h"

#include "markers/base/machine.h"
#include "markers/fastpath/dispatch.h"
#include "markers/hook/hooks.h"
#include "markers/phases/checkpoint.h"

static void jump_entered(struct call *call)
{
	uintptr_t target = jump_buffer_stack((void *)call->arguments[0]);

	/* A call from the frame that is jumped to has its arguments right
	 * there. */
	if (target)
		calls_abandon(thread_serving(),
		              (uintptr_t)call->stack_arguments, target + 1);
}

static void abort_entered(struct call *call)
{
	(void)call;
	checkpoint_all();
}

void escapes_watch(void)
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
