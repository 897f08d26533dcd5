#include "model/classify/identity.h"

#include "base/text.h"
#include "model/classify/syntax/syntax.h"

static const struct known_tool shell_script = { "", NULL, ROLE_SHELL, 0 };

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

static uint32_t find_program(struct programs *programs, const char *path)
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

/* A build runs few programs, again and again. */
static inline uint32_t program_at(struct programs *programs, const char *path)
{
	uint32_t *id =
		&programs->recent[(uintptr_t)path % COUNT_OF(programs->recent)];

	if (*id >= programs->list.count ||
	    programs->list.items[*id].path != path)
		*id = find_program(programs, path);
	return *id;
}

static const struct known_tool *known_at(struct programs *programs,
                                         const char *path)
{
	uint32_t id = program_at(programs, path);
	return programs->list.items[id].known;
}

/* Whether the code comes from the next word, a module or standard input. */
static bool replaces_script(const char *option, enum role role)
{
	if (option[1] == '-')
		return text_equal(option, "--eval");
	if (role == ROLE_SHELL)
		return strpbrk(option, "cs") != NULL;
	return !option[1] || option[1] == 'm' ||
	       strchr("ce", option[strlen(option) - 1]);
}

static bool takes_value(const char *option, enum role role)
{
	if (role == ROLE_SHELL)
		return option[1] != '-' && strpbrk(option, "oO") != NULL;
	return option[1] && !option[2] && strchr("IWXr", option[1]);
}

/* The script among an interpreter's arguments, or NULL. */
static const char *const *script_operand(const char *const *args,
                                         enum role role)
{
	for (; *args; args++) {
		if (**args != '-' && **args != '+')
			return **args ? args : NULL;
		if (replaces_script(*args, role))
			return NULL;
		if (takes_value(*args, role) && args[1])
			args++;
	}
	return NULL;
}

/* The kernel puts a script's path after its interpreter and one option. */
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

static void look_for_script(struct identity *identity,
                            struct programs *programs,
                            const struct process *process)
{
	const struct known_tool *interpreter = identity->known;
	const char *const *script = script_by_shebang(process, identity->args);

	/* env hands the script on to the image that runs it. */
	if (script && text_equal(path_name(process->args[0]), "env"))
		return;
	if (!script && interpreter && (interpreter->traits & TOOL_INTERPRETS))
		script = script_operand(identity->args, interpreter->role);
	if (!script)
		return;

	identity->script = true;
	identity->program = identity->alias = program_at(programs, *script);
	identity->known = known_at(programs, *script);
	identity->args = script + 1;
	if (!identity->known && interpreter && interpreter->role == ROLE_SHELL)
		identity->known = &shell_script;
}

/* `ccache gcc -c a.c`, or the same through a link named gcc. */
static void look_behind_wrapper(struct identity *identity,
                                struct programs *programs,
                                const struct process *process)
{
	const char *called = identity->script ? NULL : process->args[0];
	const struct known_tool *tool =
		called ? known_at(programs, called) : NULL;

	if (!tool || (tool->traits & TOOL_WRAPS)) {
		if (!*identity->args || **identity->args == '-')
			return;
		tool = known_at(programs, *identity->args++);
	}
	if (tool)
		identity->read = tool->read;
	else if (identity->known->role == ROLE_CACHE)
		identity->read = read_translator;
}

struct identity identify(struct programs *programs,
                         const struct process *process)
{
	const char *called = process->args[0];
	const char *file = process->exe ?: process->invoked ?: called ?: "unknown";
	struct identity identity = {
		.program = program_at(programs, file),
		.args = process->args + (called != NULL),
	};

	identity.alias =
		called ? program_at(programs, called) : identity.program;
	/* A link's name tells what a stranger is: cc, or busybox's sh. */
	identity.known = programs->list.items[identity.program].known;
	if (!identity.known && programs->list.items[identity.alias].known &&
	    !is_link_utility(file))
		identity.known = programs->list.items[identity.alias].known;
	if (!called)
		return identity;

	look_for_script(&identity, programs, process);
	if (!identity.known)
		return identity;

	identity.known = tool_variant(identity.known, &identity.args);
	identity.read = identity.known->read;
	if (identity.known->traits & TOOL_WRAPS)
		look_behind_wrapper(&identity, programs, process);
	return identity;
}

void programs_release(struct programs *programs)
{
	VECTOR_RELEASE(&programs->list);
	map_release(&programs->by_path);
}
