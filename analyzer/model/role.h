#ifndef PT_MODEL_ROLE_H
#define PT_MODEL_ROLE_H

#include <stdbool.h>

/* What a process does for the build. */
enum role {
	ROLE_OTHER,
	ROLE_BUILD,
	ROLE_SHELL,
	ROLE_DRIVER,
	ROLE_PREPROCESS,
	ROLE_COMPILE,
	ROLE_ASSEMBLE,
	ROLE_LINK,
	ROLE_LTO,
	ROLE_ARCHIVE,
	ROLE_CACHE,
	ROLE_PROBE,
	ROLE_COUNT,
};

const char *role_name(enum role role);

/* Whether it turns source or object files into others, unlike a driver. */
static inline bool is_toolchain_role(enum role role)
{
	return role == ROLE_PREPROCESS || role == ROLE_COMPILE ||
	       role == ROLE_ASSEMBLE || role == ROLE_LINK || role == ROLE_LTO ||
	       role == ROLE_ARCHIVE;
}

/* Returns false for a name that is no role's. */
bool role_parse(const char *name, enum role *role);

#endif
