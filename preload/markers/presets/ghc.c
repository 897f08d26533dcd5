/* GHC: each garbage collection, and its waits for cc, as and the linker. */

#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/hook/callback_phases.h"
#include "markers/presets/arguments.h"
#include "markers/presets/preset.h"

#include <pthread.h>
#include <string.h>

/* The runtimes whose GCDetails and RtsConfig match the structs below. */
#define KNOWN_RUNTIME "libHSrts*-ghc9.0.*"

struct gc_details {
	uint32_t generation;
	uint32_t threads;
	uint64_t sizes[9];
	int64_t sync_elapsed_ns;
	int64_t cpu_ns;
	int64_t elapsed_ns;
};

typedef void gc_hook(const struct gc_details *details);

struct rts_config {
	void *settings[6];
	void *other_hooks[5];
	gc_hook *gc_done;
};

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

static gc_hook *earlier_gc_hook;

/* A Haskell thread may start a tool on one thread and reap it on another. */
static struct tool_run tool_runs[MAX_TOOL_RUNS];
static pthread_mutex_t tool_runs_lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local struct tool_run starting;

static void collected(const struct gc_details *details)
{
	gc_record(host->now_ns() - details->elapsed_ns, details->elapsed_ns,
	          details->generation == 0 ? "minor GC" : "major GC", NULL);
	if (earlier_gc_hook)
		earlier_gc_hook(details);
}

/* hs_main takes the configuration by value. */
static void runtime_starts(struct call *call)
{
	struct rts_config *config = call->stack_arguments;

	earlier_gc_hook = config->gc_done;
	config->gc_done = collected;
}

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

static const struct hook runtime = {
	.pattern = "hs_main",
	.enter = runtime_starts,
	.entry_only = true,
};

static const struct hook waits[] = {
	{ .pattern = "runInteractiveProcess",
	  .enter = spawn_entered,
	  .leave = spawn_left },
	{ .pattern = "waitForProcess",
	  .enter = wait_entered,
	  .leave = wait_left },
};

static const char *start(void)
{
	if (!hooks_install(KNOWN_RUNTIME, &runtime, 1))
		return UNKNOWN_VERSION;
	if (!hooks_install("libHSprocess-*", waits, COUNT_OF(waits)))
		note("ghc's waits for other tools could not be timed.");
	return NULL;
}

const struct preset preset_ghc = {
	.programs = STRINGS("ghc", "ghc-[0-9]*", "ghc-stage[0-9]", "*-ghc",
	                    "*-ghc-[0-9]*"),
	.start = start,
};
