#include "load/script_names.h"

#include "base/path.h"
#include "model/classify/identity.h"

#include <sys/stat.h>

static bool is_proven(const struct process *process,
                      const struct program *script, struct buffer *path)
{
	struct stat file;

	/* The kernel ran `invoked`, so that was a file. */
	if (script->known || script->path == process->invoked)
		return true;
	return stat(path_resolve(path, process->cwd, script->path), &file) ==
	               0 &&
	       S_ISREG(file.st_mode);
}

void forget_unproven_scripts(struct run *run)
{
	struct programs programs = { 0 };
	struct buffer path = { 0 };

	FOR_EACH (process, &run->processes) {
		struct identity identity = identify(&programs, process);

		if (!identity.script ||
		    is_proven(process, &programs.list.items[identity.program],
		              &path))
			continue;

		struct tool_name name =
			tool_name_in(process->exe ?: process->args[0]);
		process->tool = pool_intern_bytes(&run->strings, name.text,
		                                  name.length);
	}
	programs_release(&programs);
	buffer_release(&path);
}
