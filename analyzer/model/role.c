#include "model/role.h"

#include "base/text.h"

static const char *const names[ROLE_COUNT] = {
	[ROLE_OTHER] = "other",
	[ROLE_BUILD] = "build",
	[ROLE_SHELL] = "shell",
	[ROLE_DRIVER] = "driver",
	[ROLE_PREPROCESS] = "preprocess",
	[ROLE_COMPILE] = "compile",
	[ROLE_ASSEMBLE] = "assemble",
	[ROLE_LINK] = "link",
	[ROLE_LTO] = "lto",
	[ROLE_ARCHIVE] = "archive",
	[ROLE_CACHE] = "cache",
	[ROLE_PROBE] = "probe",
};

const char *role_name(enum role role)
{
	return names[role];
}

bool role_parse(const char *name, enum role *role)
{
	for (enum role candidate = 0; candidate < ROLE_COUNT; candidate++) {
		if (text_equal(name, names[candidate])) {
			*role = candidate;
			return true;
		}
	}
	return false;
}
