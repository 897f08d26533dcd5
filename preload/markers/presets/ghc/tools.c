/* GHC's waits for cc, as and the linker, through its process library. */

#include "markers/base/host.h"
#include "markers/hook/callback_phases.h"
#include "markers/presets/arguments.h"
#include "markers/presets/ghc/ghc.h"
#include "markers/presets/parts.h"
#include "markers/presets/preset.h"

#include <pthread.h>
#include <string.h>

/* A tool that was started and is not yet reaped. */
struct tool_run {
	int pid;
	const char *phase;
	uint64_t start_ns;
	uint32_t rss_kib;
};

enum {
	MAX_TOOL_RUNS = 256
};

/* A Haskell thread may start a tool on one thread and reap it on another. */
static struct tool_run tool_runs[MAX_TOOL_RUNS];
static pthread_mutex_t tool_runs_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local struct tool_run starting;

/* The names are those of GHC's own timings. */
static const char *tool_phase(char *const *argv)
{
	static const struct {
		const char *argument;
		const char *phase;
	} signs[] = {
		{ "-E", "systool:cpp" },   { "assembler*", "systool:as" },
		{ "-[cS]", "systool:cc" }, { "-r", "systool:merge-objects" },
		{ "-h", "systool:unlit" },
	};
	const char *program = basename(argv[0]);

	if (matches_any(program, STRINGS("ar", "*-ar")))
		return "systool:ar";
	if (matches_any(program, STRINGS("opt", "opt-*")))
		return "systool:opt";
	if (matches_any(program, STRINGS("llc", "llc-*")))
		return "systool:llc";
	for (size_t i = 0; i < COUNT_OF(signs); i++) {
		if (arguments_match(argv + 1, signs[i].argument))
			return signs[i].phase;
	}
	return arguments_match(argv + 1, "-o") ? "systool:linker"
	                                       : "systool:other";
}

/* Replaces the entry with this pid by `run`, and returns the old entry. */
static struct tool_run exchange(int pid, struct tool_run run)
{
	struct tool_run found = { 0 };

	pthread_mutex_lock(&tool_runs_lock);
	for (size_t i = 0; i < MAX_TOOL_RUNS; i++) {
		if (tool_runs[i].pid == pid) {
			found = tool_runs[i];
			tool_runs[i] = run;
			break;
		}
	}
	pthread_mutex_unlock(&tool_runs_lock);
	return found;
}

static void spawn_entered(struct call *call)
{
	starting.phase = tool_phase(call_pointer(call, 0));
	starting.rss_kib = host->rss_kib();
	starting.start_ns = host->now_ns();
}

static void spawn_left(struct call *call)
{
	starting.pid = call->result ? (int)*call->result : -1;
	if (starting.pid > 0)
		exchange(0, starting);
}

static void wait_entered(struct call *call)
{
	call->scratch = call->arguments[0];
}

/* A wait that fails was interrupted, and GHC will repeat it. */
static void wait_left(struct call *call)
{
	if (!call->result || (int)*call->result < 0)
		return;

	struct tool_run run =
		exchange((int)call->scratch, (struct tool_run){ 0 });
	if (run.phase)
		phase_record(run.phase, strlen(run.phase), run.start_ns,
		             run.rss_kib);
}

static struct part waits = {
	.what = "the waits for other tools",
	.hooks = HOOKS({ .pattern = "runInteractiveProcess",
	                 .enter = spawn_entered,
	                 .leave = spawn_left },
	               { .pattern = "waitForProcess",
	                 .enter = wait_entered,
	                 .leave = wait_left }),
};

bool ghc_tools_start(void)
{
	const char *library = "libHSprocess-*";

	return parts_start(object_find(library) ? library : PROGRAM_OBJECT,
	                   &waits, 1);
}
