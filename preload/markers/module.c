/* The module's entry points. They mute hooks, so our own calls do not count. */

#include "format/variables.h"
#include "markers/base/host.h"
#include "markers/base/machine.h"
#include "markers/base/output.h"
#include "markers/fastpath/guard.h"
#include "markers/fastpath/program_phases.h"
#include "markers/hook/hooks.h"
#include "markers/phases/checkpoint.h"
#include "markers/phases/readings.h"
#include "markers/presets/presets.h"
#include "markers/stacks/stacks.h"
#include "markers/user_markers.h"

#include <stdlib.h>
#include <string.h>

enum {
	DEFAULT_GRANULARITY_NS = 500 * 1000,
	/* More than the hooks that fire between before_spawn() and vfork. */
	VFORK_CHECKS = 64,
};

#define MAX_GRANULARITY_US 1e12

const struct pt_host *host;
pid_t own_pid;
uint64_t granularity_ns = DEFAULT_GRANULARITY_NS;

static bool wants_stacks;

static void before_spawn(uint64_t spawn_ns)
{
	if (hooks_disabled)
		return;

	bool was_muted = mute();
	if (wants_stacks)
		stacks_capture(spawn_ns);
	/* A vfork child counts its calls in this thread's state. */
	if (marker_count > 0)
		thread_current();
	this_thread.vfork_checks = VFORK_CHECKS;
	unmute(was_muted);
}

static void after_fork(void)
{
	if (hooks_disabled)
		return;

	bool was_muted = mute();
	threads_after_fork();
	counter_after_fork();
	presets_after_fork();
	unmute(was_muted);
}

static void before_end(bool exiting)
{
	if (hooks_disabled)
		return;

	bool was_muted = mute();
	presets_before_end(exiting);
	checkpoint_all();
	counter_before_end(exiting);
	this_thread.exiting = exiting;
	unmute(was_muted);
}

static void disable(void)
{
	before_end(false);
	hooks_disabled = true;
}

/* NULL if it is unset or empty. */
static const char *setting(const char *name)
{
	const char *value = host->setting(name);

	return value && *value ? value : NULL;
}

static bool is_on(const char *name)
{
	const char *value = setting(name);

	return value && strcmp(value, "0") != 0;
}

static void read_granularity(void)
{
	const char *text = setting(PT_GRANULARITY_VARIABLE);
	char *end;

	if (!text)
		return;

	double microseconds = strtod(text, &end);
	if (!*end && microseconds >= 0 && microseconds <= MAX_GRANULARITY_US)
		granularity_ns = (uint64_t)(microseconds * 1000);
	else
		note(PT_GRANULARITY_VARIABLE
		     " is not a number of microseconds, "
		     "and was ignored.");
}

__attribute__((visibility("default"))) pt_module_start phasetrace_module_start;

const struct pt_module *phasetrace_module_start(const struct pt_host *library)
{
	static const struct pt_module module = {
		.before_spawn = before_spawn,
		.after_fork = after_fork,
		.before_end = before_end,
		.disable = disable,
		.begin = program_begin,
		.end = program_end,
		.gc_begin = program_gc_begin,
		.gc_end = program_gc_end,
	};
	bool was_muted = mute();

	host = library;
	machine_start();
	threads_start();
	read_granularity();
	readings_start();
	if (setting(PT_COUNTER_VARIABLE))
		counter_start(setting(PT_COUNTER_VARIABLE));
	if (setting(PT_MARKERS_VARIABLE))
		markers_start(setting(PT_MARKERS_VARIABLE));
	if (host->preset.program)
		hooks_batch(presets_start);
	wants_stacks = is_on(PT_STACKS_VARIABLE);
	if (wants_stacks)
		stacks_start();
	unmute(was_muted);
	return &module;
}
