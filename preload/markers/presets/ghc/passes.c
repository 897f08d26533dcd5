/*
 * With -ddump-timings or -v2, GHC announces each pass to its runtime's
 * eventlog, even where the runtime has none. We listen in:
 *
 *   GHC:started: Simplifier [Main]
 *   GHC:finished: Simplifier [Main]
 */

#include "markers/base/host.h"
#include "markers/fastpath/phase_stack.h"
#include "markers/hook/plt.h"
#include "markers/presets/arguments.h"
#include "markers/presets/ghc/ghc.h"
#include "markers/presets/pairs.h"
#include "markers/presets/preset.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

static struct part passes = {
	.what = "the passes",
	.why_silent = "it announced none. The newest versions do so only with "
		      "`+RTS -l`",
	.why_unpaired = "they ended in an error, or moved between threads as "
			"they do under -j",
};

static bool skips_tools;

/* The text after `prefix`, or NULL. */
static const char *after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0
	               ? text + strlen(prefix)
	               : NULL;
}

static void begin_pass(const char *label, uint64_t key)
{
	size_t length = strlen(label);
	const char *bracket = strrchr(label, '[');
	bool has_module = bracket && bracket > label && bracket[-1] == ' ' &&
	                  label[length - 1] == ']';
	size_t name_length =
		has_module ? (size_t)(bracket - 1 - label) : length;
	phase_id phase = pair_begin(&passes, key, label, name_length);

	if (has_module) {
		size_t module_length = length - name_length - strlen(" []");

		phase_add_argument(phase, bracket + 1, module_length);
		phase_set_unit(phase, bracket + 1, module_length);
	}
}

static void read_event(const char *event)
{
	const char *started = after(event, "GHC:started: ");
	const char *label = started ? started : after(event, "GHC:finished: ");

	if (!label)
		return;
	passes.has_fired = true;
	if (skips_tools && after(label, "systool:"))
		return;

	uint64_t key = name_of(label, SIZE_MAX).hash;
	if (started)
		begin_pass(label, key);
	else
		phase_close(pair_end(&passes, key));
}

__attribute__((used)) static void event_traced(const char *event)
{
	if (hooks_disabled)
		return;

	int saved_errno = errno;
	bool was_muted = mute();

	read_event(event);
	unmute(was_muted);
	errno = saved_errno;
}

__attribute__((used)) static void *primitive;

#ifdef __x86_64__
/*
 * Haskell code jumps to a primitive with its argument in rbx, which a hook
 * cannot see. All else that it needs is in registers that C preserves, and the
 * C stack is as at a function's entry.
 */
__attribute__((naked)) static void listener(void)
{
	__asm__("push %rbx\n"
	        "mov %rbx, %rdi\n"
	        "call event_traced\n"
	        "pop %rbx\n"
	        "jmp *primitive(%rip)");
}

static const char *listen(void)
{
	/* GHC 8 announces each start as an end. Its markers are right. */
	const char *name = object_find("libHSrts*-ghc8.*") ? "stg_traceMarkerzh"
	                                                   : "stg_traceEventzh";

	primitive = dlsym(RTLD_DEFAULT, name);
	if (!primitive || !got_redirect(name, primitive, listener))
		return "its runtime is not a shared library";
	return NULL;
}
#else
static const char *listen(void)
{
	return "the preset can follow them only on x86-64";
}
#endif

void ghc_passes_start(bool tools_timed)
{
	if (!arguments_match(host->argv, "-ddump-timings") &&
	    !arguments_match(host->argv, "-v[2-5]") &&
	    !arguments_match(host->argv, "-v"))
		return;

	const char *problem = listen();
	if (problem)
		part_fail(&passes, problem);
	skips_tools = tools_timed;
	parts_start(NULL, &passes, 1);
	if (arguments_match(host->argv, "*.hs"))
		part_expect(&passes);
}
