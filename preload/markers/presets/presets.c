#include "markers/presets/presets.h"

#include "format/phase_records.h"
#include "markers/base/host.h"
#include "markers/base/record_buffer.h"
#include "markers/presets/arguments.h"
#include "markers/presets/parts.h"
#include "markers/presets/preset.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* X(name) is preset_name, in name.c. The first preset that matches is used. */
#define PRESETS(X)                                                             \
	X(gcc) X(bfd) X(gold) X(clang) X(lld) X(rustc) X(zig) X(ghc) X(scalac)

#define DECLARE(name) extern const struct preset preset_##name;
#define ADDRESS(name) &preset_##name,
PRESETS(DECLARE)
static const struct preset *const presets[] = { PRESETS(ADDRESS) NULL };

static char program[NAME_MAX + 1];
static const struct preset *active;

const char *preset_program(void)
{
	return program;
}

void preset_rename(const char *tool)
{
	snprintf(program, sizeof program, "%s", tool);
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
		preset_rename(basename(file));
}

/* Written at once, so that a crash can be laid to the hooks. */
static void record_preset(void)
{
	struct pt_stamp stamp = { 0 };
	char space[sizeof(struct pt_header) + sizeof stamp];
	struct record_buffer buffer = BUFFER_IN(space);

	buffer_begin(&buffer, PT_PRESET, host->now_ns(), &stamp, sizeof stamp);
	buffer_flush(&buffer);
}

void presets_start(void)
{
	name_program();
	for (size_t i = 0; presets[i]; i++) {
		if (!matches_any(program, presets[i]->programs))
			continue;
		active = presets[i];
		active->start();
		if (!parts_have_all_failed())
			record_preset();
		return;
	}
}

void presets_after_fork(void)
{
	active = NULL;
}

/* The notes wait for the exit, since a wrapper may exec the real tool. */
void presets_before_end(bool exiting)
{
	if (!exiting || !active)
		return;
	if (active->finish)
		active->finish();
	parts_report(program);
	active = NULL;
}
