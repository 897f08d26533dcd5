/* Points to --phases when compiling dominates a trace that has no phases. */

#include "base/numbers.h"
#include "base/text.h"
#include "output/report/sections.h"

#define MIN_COMPILE_NS (500 * MILLISECOND)

static bool has_preset(const struct process *process)
{
	static const char *const tools[] = { "cc1", "clang", "rustc" };

	for (size_t i = 0; process->tool && i < COUNT_OF(tools); i++) {
		if (text_starts(process->tool, tools[i]))
			return true;
	}
	return false;
}

/* An old trace does not tell, but a preset that stood aside has said why. */
static bool tried_phases(const struct run *run)
{
	FOR_EACH (note, &run->notes) {
		if (strcasestr(*note, "phases"))
			return true;
	}
	return run->seeks_phases || run->phases.count > 0;
}

void print_phases_hint(const struct screen *screen,
                       const struct analysis *analysis, int lines)
{
	const struct run *run = analysis->run;
	int64_t compile_ns = 0;

	(void)lines;
	if (tried_phases(run))
		return;
	FOR_EACH (process, &run->processes) {
		if (process->role == ROLE_COMPILE && has_preset(process))
			compile_ns +=
				analysis->times.of[process_id(run, process)]
					.weighted_ns;
	}
	if (compile_ns >= MAX(MIN_COMPILE_NS, analysis->times.busy_ns / 2))
		screen_line(
			screen, STYLE_FAINT,
			"Compiling took %s of the time. To see why, record "
			"with `run --phases`.",
			human_share(compile_ns, analysis->times.busy_ns).text);
}
