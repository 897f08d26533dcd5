#include "session/preset_match.h"

#include "format/presets.h"
#include "session/library.h"
#include "sys/bytes.h"

/* One string rather than pointers, which would each need a relocation. */
#define AS_LINE(name, programs) programs "\n"
static const char rows[] = PT_PRESETS(AS_LINE);

struct pt_preset_match matched_preset;

/* What follows the glob's first item, or NULL if `letter` is not that item. */
static const char *after_item(const char *glob, char letter)
{
	const char *rest = after_prefix(glob, "[0-9]");

	if (rest)
		return letter >= '0' && letter <= '9' ? rest : NULL;
	return *glob == letter ? glob + 1 : NULL;
}

static bool matches(const char *glob, const char *end, const char *name)
{
	const char *retry_glob = NULL, *retry_name = NULL;

	while (*name || *glob == '*') {
		if (*glob == '*') {
			retry_glob = ++glob;
			retry_name = name;
		} else if (glob < end && (glob = after_item(glob, *name))) {
			name++;
		} else if (retry_glob) {
			glob = retry_glob;
			name = ++retry_name;
		} else {
			return false;
		}
	}
	return glob == end;
}

void preset_match(const char *path)
{
	const char *name = path + dir_length(path, length_of(path));
	unsigned row = 0;

	for (const char *glob = rows, *end; *glob; glob = end + 1) {
		end = glob + span_until(glob, " \n");
		if (matches(glob, end, name)) {
			matched_preset =
				(struct pt_preset_match){ permanent_text(name),
				                          row };
			return;
		}
		row += *end == '\n';
	}
}
