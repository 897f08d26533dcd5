#include "model/classify/identity.h"

#include "base/text.h"
#include "model/classify/interpreters.h"
#include "model/classify/syntax/syntax.h"

static const struct known_tool shell_script = { .role = ROLE_SHELL };

/* Go's linker shares its name with a core utility. */
static bool is_link_utility(const char *path)
{
	return text_equal(path, "/usr/bin/link") ||
	       text_equal(path, "/bin/link");
}

static const struct known_tool *find_tool(const char *path,
                                          struct tool_name name)
{
	/* -fuse-ld=NAME runs ld.NAME. */
	if (text_starts(name.text, "ld.") && !text_starts(name.text, "ld.so"))
		name.length = strlen("ld");
	return is_link_utility(path) ? NULL : tool_find(name.text, name.length);
}

static uint32_t find_or_add_program(struct programs *programs, const char *path)
{
	uint32_t fresh = (uint32_t)programs->list.count;
	uint32_t id =
		map_get_or_put(&programs->by_path, (uintptr_t)path, fresh);

	if (id == fresh) {
		struct tool_name name = tool_name_in(path);

		VECTOR_PUSH(
			&programs->list,
			(struct program){ path, name, find_tool(path, name) });
	}
	return id;
}

/* A build runs few programs, so the cache saves 3% of a whole report. */
static inline uint32_t find_program(struct programs *programs, const char *path)
{
	uint32_t *id =
		&programs->recent[(uintptr_t)path % COUNT_OF(programs->recent)];

	if (*id >= programs->list.count ||
	    programs->list.items[*id].path != path)
		*id = find_or_add_program(programs, path);
	return *id;
}

static const struct known_tool *known_at(struct programs *programs,
                                         const char *path)
{
	uint32_t id = find_program(programs, path);
	return programs->list.items[id].known;
}

/*
 * For `#!`, the kernel passes the script's path to the interpreter, after at
 * most one option. Returns that argument, or NULL.
 */
static const char *const *script_by_shebang(const struct process *process,
                                            const char *const *args)
{
	if (!process->invoked || process->invoked == process->args[0] ||
	    text_equal(path_name(process->args[0]),
	               path_name(process->invoked)))
		return NULL;
	if (args[0] == process->invoked)
		return args;
	return args[0] && args[1] == process->invoked ? args + 1 : NULL;
}

/* The name by which we know it: its executable's, or else argv[0]. */
static struct tool_name interpreter_name(const struct identity *identity,
                                         const struct programs *programs)
{
	const struct program *list = programs->list.items;

	return list[identity->program].known ? list[identity->program].name
	                                     : list[identity->alias].name;
}

static void look_for_script(struct identity *identity,
                            struct programs *programs,
                            const struct process *process)
{
	const struct known_tool *interpreter = identity->known;
	const char *const *script = script_by_shebang(process, identity->args);

	/* With `#!/usr/bin/env sh`, the script belongs to the next image. */
	if (script && text_equal(path_name(process->args[0]), "env"))
		return;
	if (!script && interpreter && (interpreter->flags & TOOL_INTERPRETER))
		script = script_operand(interpreter_name(identity, programs),
		                        identity->args);
	if (!script)
		return;

	identity->script = true;
	identity->program = identity->alias = find_program(programs, *script);
	identity->known = known_at(programs, *script);
	identity->args = script + 1;
	if (interpreter && interpreter->role == ROLE_SHELL &&
	    (!identity->known || (identity->known->flags & TOOL_UTILITY)))
		identity->known = &shell_script;
}

/* `ccache gcc -c a.c`, or the same through a link named gcc. */
static void look_behind_wrapper(struct identity *identity,
                                struct programs *programs,
                                const struct process *process)
{
	const char *argv0 = identity->script ? NULL : process->args[0];
	const struct known_tool *tool =
		argv0 ? known_at(programs, argv0) : NULL;

	if (!tool || (tool->flags & TOOL_WRAPPER)) {
		if (!*identity->args || **identity->args == '-')
			return;
		tool = known_at(programs, *identity->args++);
	}
	if (tool)
		identity->parse = tool->parse;
	else if (identity->known->role == ROLE_CACHE)
		identity->parse = parse_translator;
}

struct identity identify(struct programs *programs,
                         const struct process *process)
{
	const char *argv0 = process->args[0];
	const char *file = process->exe ?: process->invoked ?: argv0 ?: "unknown";
	struct identity identity = {
		.program = find_program(programs, file),
		.args = process->args + (argv0 != NULL),
	};

	identity.alias =
		argv0 ? find_program(programs, argv0) : identity.program;
	/* For an unknown executable, such as busybox, go by argv[0]. */
	identity.known = programs->list.items[identity.program].known;
	if (!identity.known && programs->list.items[identity.alias].known &&
	    !is_link_utility(file))
		identity.known = programs->list.items[identity.alias].known;
	if (!argv0)
		return identity;

	look_for_script(&identity, programs, process);
	if (!identity.known)
		return identity;

	identity.known = tool_variant(identity.known, &identity.args);
	identity.parse = identity.known->parse;
	if (identity.known->flags & TOOL_WRAPPER)
		look_behind_wrapper(&identity, programs, process);
	return identity;
}

void programs_release(struct programs *programs)
{
	VECTOR_RELEASE(&programs->list);
	map_release(&programs->by_path);
}
