/* GHC: each garbage collection, its waits for other tools, and its passes. */

#include "markers/presets/ghc/ghc.h"

#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/presets/parts.h"
#include "markers/presets/preset.h"
#include "sys/readable.h"

#include <dlfcn.h>
#include <string.h>

/* The structs follow RtsAPI.h, and are checked before they are trusted. */

/* Versions differ in how many sizes come before the times. */
struct gc_details {
	uint32_t generation;
	uint32_t threads;
	int64_t sizes_and_times[16];
};

/* The end of RTSStats. The runtime passes the address of `last`. */
struct rts_stats {
	int64_t gc_elapsed_ns;
	int64_t cpu_ns;
	int64_t elapsed_ns;
	struct gc_details last;
};

typedef void gc_hook(const struct gc_details *details);

struct rts_config {
	void *settings[6];
	void *other_hooks[4];
	void *malloc_failed;
	gc_hook *gc_done;
};

static void runtime_starts(struct call *call);

static struct part collections = {
	.what = "the garbage collections",
	.hooks = HOOKS({ .pattern = "hs_main",
	                 .enter = runtime_starts,
	                 .entry_only = true }),
};

/*
 * The last pause is the growth of the total. The details hold it too, which
 * confirms that both are where we expect them. Returns -1 if they are not.
 */
static int64_t last_pause_ns(const struct gc_details *details)
{
	static int64_t earlier_ns;
	const struct rts_stats *stats =
		(const void *)((const char *)details -
	                       offsetof(struct rts_stats, last));

	if (earlier_ns == 0 && !readable(stats, sizeof *stats))
		return -1;

	int64_t pause_ns = stats->gc_elapsed_ns - earlier_ns;
	earlier_ns = stats->gc_elapsed_ns;
	if (earlier_ns <= 0 || earlier_ns > stats->elapsed_ns)
		return -1;
	for (size_t i = 0; i < COUNT_OF(details->sizes_and_times); i++) {
		if (details->sizes_and_times[i] == pause_ns)
			return pause_ns;
	}
	return -1;
}

static void collected(const struct gc_details *details)
{
	int64_t pause_ns =
		part_works(&collections) ? last_pause_ns(details) : -1;

	if (pause_ns < 0)
		part_fail(&collections, unknown_version);
	else
		gc_record(host->now_ns() - pause_ns, pause_ns,
		          details->generation == 0 ? "minor GC" : "major GC",
		          NULL);
}

/* hs_main takes the configuration by value. GHC leaves these two at default. */
static void runtime_starts(struct call *call)
{
	struct rts_config *config = call->stack_arguments;
	const struct rts_config *defaults =
		dlsym(RTLD_DEFAULT, "defaultRtsConfig");

	if (defaults && defaults->malloc_failed && !defaults->gc_done &&
	    config->malloc_failed == defaults->malloc_failed &&
	    !config->gc_done)
		config->gc_done = collected;
	else
		part_fail(&collections, unknown_version);
}

static void start(void)
{
	if (object_find("libHSrts*"))
		parts_start("libHSrts*", &collections, 1);
	else
		part_fail(&collections, "its runtime is not a shared library");
	part_expect(&collections);
	ghc_passes_start(ghc_tools_start());
}

const struct preset preset_ghc = {
	.start = start,
};
