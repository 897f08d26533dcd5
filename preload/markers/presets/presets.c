#include "markers/presets/presets.h"

#include "markers/base/host.h"
#include "markers/base/output.h"
#include "markers/presets/arguments.h"
#include "markers/presets/preset.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct preset *const presets[] = {
	&preset_gcc, &preset_bfd, &preset_clang,  &preset_lld, &preset_rustc,
	&preset_zig, &preset_ghc, &preset_scalac, NULL,
};

static char program[NAME_MAX + 1];
static const struct preset *active;
static const char *refusal;

const char *preset_program(void)
{
	return program;
}

static void name_program(void)
{
	char path[PATH_MAX];
	ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
	const char *file = host->argv ? host->argv[0] : NULL;

	if (length > 0) {
		path[length] = '\0';
		file = path;
	}
	if (file)
		snprintf(program, sizeof program, "%s", basename(file));
}

void presets_start(void)
{
	name_program();
	for (size_t i = 0; presets[i]; i++) {
		if (!matches_any(program, presets[i]->programs))
			continue;
		refusal = presets[i]->start();
		active = refusal ? NULL : presets[i];
		return;
	}
}

void presets_after_fork(void)
{
	active = NULL;
	refusal = NULL;
}

/* A refusal waits for the exit: a wrapper that execs its namesake needs none.
 */
void presets_before_end(bool exiting)
{
	if (!exiting)
		return;
	if (refusal)
		note("--phases stood aside for %s: %s.", program, refusal);
	if (active && active->finish)
		active->finish();
	active = NULL;
	refusal = NULL;
}
