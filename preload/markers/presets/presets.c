#include "markers/presets/presets.h"

#include "format/phase_records.h"
#include "format/presets.h"
#include "markers/base/host.h"
#include "markers/base/record_buffer.h"
#include "markers/presets/parts.h"
#include "markers/presets/preset.h"

#define DECLARE(name, programs) extern const struct preset preset_##name;
#define ADDRESS(name, programs) &preset_##name,
PT_PRESETS(DECLARE)
static const struct preset *const presets[] = { PT_PRESETS(ADDRESS) };

static const char *program;
static const struct preset *active;

const char *preset_program(void)
{
	return program;
}

void preset_rename(const char *tool)
{
	program = tool;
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
	program = host->preset.program;
	active = presets[host->preset.row];
	active->start();
	if (!parts_have_all_failed())
		record_preset();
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
