#ifndef PT_MODEL_CLASSIFY_IDENTITY_H
#define PT_MODEL_CLASSIFY_IDENTITY_H

/* Which tool a process is. */

#include "base/vector.h"
#include "model/classify/tool_name.h"
#include "model/classify/tools.h"
#include "model/process.h"

/* What a path says of the program there. */
struct program {
	const char *path;
	struct tool_name name;
	const struct known_tool *known; /* or NULL */
};

/* The paths met so far in one run. A zeroed one is empty. */
struct programs {
	VECTOR(struct program) list;
	struct map by_path;  /* by its interned address */
	uint32_t recent[61]; /* the same, without hashing */
};

struct identity {
	uint32_t program; /* its file or its script, in `programs` */
	uint32_t alias;   /* the name that it was called by, or the same */
	bool script;
	/* What it acts as, which may follow from argv. NULL for a stranger. */
	const struct known_tool *known;
	/* Its syntax: for a wrapper, that of the tool behind it. Or NULL. */
	void (*read)(struct reading *reading);
	const char *const *args; /* those meant for it */
};

struct identity identify(struct programs *programs,
                         const struct process *process);

void programs_release(struct programs *programs);

#endif
