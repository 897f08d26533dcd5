#include "output/export/redact.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"

#include <ctype.h>

/* Directories that hold a home directory for each user. */
static const char *const home_parents[] = { "/home/", "/Users/" };

/* Any other directory may be somebody's home, under a name that we don't know.
 */
static const char *const system_dirs[] = {
	"/usr/", "/bin/", "/sbin/", "/lib/", "/lib64/", "/nix/store/",
};

struct redactor {
	struct run *run;
	const char *home;
	struct map units; /* by hash: a process that works on it */
	struct buffer text;
	struct buffer path;
};

static bool ends_name(char next)
{
	return !isalnum((unsigned char)next) && next != '_' && next != '-';
}

/* The length of the home directory that `text` starts with, or 0. */
static size_t home_length(const char *text, const char *home)
{
	size_t length = home ? strlen(home) : 0;

	while (length > 0 && home[length - 1] == '/')
		length--;
	if (length > 0 && !strncmp(text, home, length) &&
	    ends_name(text[length]))
		return length;

	for (size_t i = 0; i < COUNT_OF(home_parents); i++) {
		const char *user = text_after(text, home_parents[i]);
		if (user)
			return (size_t)(user - text) + strcspn(user, "/");
	}

	const char *rest = text_after(text, "/root");
	return rest && ends_name(*rest) ? (size_t)(rest - text) : 0;
}

static const char *without_homes(struct redactor *redactor, const char *text)
{
	if (!text || !strchr(text, '/'))
		return text;

	buffer_truncate(&redactor->text, 0);
	while (*text) {
		size_t length = home_length(text, redactor->home);
		buffer_add(&redactor->text, length ? "~" : text, 1);
		text += MAX(length, 1);
	}
	return pool_intern(&redactor->run->strings, redactor->text.data);
}

static const char *redact_program(struct redactor *redactor, const char *path)
{
	path = without_homes(redactor, path);
	for (size_t i = 0; path && i < COUNT_OF(system_dirs); i++) {
		if (text_starts(path, system_dirs[i]))
			return path;
	}
	return path ? pool_intern(&redactor->run->strings, path_name(path))
	            : NULL;
}

/* Keeps a path within the build's directory or a home, and else only its end.
 */
static const char *redact_unit(struct redactor *redactor, const char *unit)
{
	const char *cwd = redactor->run->cwd, *home = redactor->home;

	if (!unit || !strchr(unit, '/'))
		return unit;

	const char *whole = path_resolve(&redactor->path, cwd, unit);
	bool in_home = home_length(whole, home) > 0;
	bool within = unit[0] != '/' && !text_starts(unit, "../");

	if (within && (!in_home || !cwd || home_length(cwd, home) > 0))
		return without_homes(redactor, unit);
	return in_home ? without_homes(redactor, whole)
	               : pool_intern(&redactor->run->strings, path_name(unit));
}

static const char *const *redact_stack(struct redactor *redactor,
                                       const char *const *stack)
{
	VECTOR(const char *) names = { 0 };

	for (; *stack; stack++)
		VECTOR_PUSH(&names, without_homes(redactor, *stack));
	stack = run_strings(redactor->run, names.items, names.count);
	VECTOR_RELEASE(&names);
	return stack;
}

/* What other programs work on may be any argument, not a source or output. */
static bool works_on_files(const struct process *process)
{
	return process->role != ROLE_BUILD && process->role != ROLE_SHELL &&
	       process->role != ROLE_PROBE && process->role != ROLE_OTHER;
}

static void redact_process(struct redactor *redactor, struct process *process)
{
	if (process->unit && works_on_files(process))
		map_put(&redactor->units, hash_string(0, process->unit),
		        process_id(redactor->run, process));
	else
		process->unit = NULL;

	process->exe = redact_program(redactor, process->exe);
	process->tool = without_homes(redactor, process->tool);
	process->unit = redact_unit(redactor, process->unit);
	process->argv = process->args =
		run_strings(redactor->run, &process->tool, 1);
	process->invoked = process->cwd = NULL;
	if (process->extra && process->extra->spawn_stack)
		process->extra->spawn_stack =
			redact_stack(redactor, process->extra->spawn_stack);
}

static void redact_phases(struct redactor *redactor)
{
	struct run *run = redactor->run;

	FOR_EACH (thread, &run->threads)
		thread->name = without_homes(redactor, thread->name);
	FOR_EACH (phase, &run->phases) {
		phase->name = without_homes(redactor, phase->name);
		phase->unit = redact_unit(redactor, phase->unit);
		phase->args = no_strings;
	}
	FOR_EACH (pause, &run->gc_pauses) {
		pause->name = without_homes(redactor, pause->name);
		pause->cause = without_homes(redactor, pause->cause);
	}
}

/* A name that is no unit may quote a command: its process stands for it. */
static const char *redact_name(const struct redactor *redactor,
                               const char *name, uint32_t id)
{
	const struct run *run = redactor->run;
	const struct process *process = run_process(run, id);

	if (!name || (process && text_equal(name, process->tool)))
		return name;

	uint32_t worker = map_get(&redactor->units, hash_string(0, name));
	if (worker != NONE)
		return run_process(run, worker)->unit;
	if (!process)
		return "a step";
	return process->unit ? process->unit : process->tool;
}

static void redact_story(const struct redactor *redactor, struct story *story)
{
	for (size_t id = 0; id < story->graph.nodes.count; id++)
		story->names[id] =
			redact_name(redactor, story->names[id],
		                    story->graph.nodes.items[id].process);
	FOR_EACH (step, &story->path.steps)
		step->unit = redact_name(redactor, step->unit, step->process);
	for (size_t i = 0; i < story->findings.count; i++) {
		struct finding *finding = &story->findings.items[i];

		finding->name =
			redact_name(redactor, finding->name, finding->process);
	}
}

void redact(struct run *run, struct story *story, const char *home)
{
	struct redactor redactor = { .run = run, .home = home };

	FOR_EACH (process, &run->processes)
		redact_process(&redactor, process);
	redact_phases(&redactor);
	redact_story(&redactor, story);

	FOR_EACH (note, &run->notes)
		*note = without_homes(&redactor, *note);
	if (run->command[0]) {
		const char *program =
			redact_program(&redactor, run->command[0]);
		run->command = run_strings(run, &program, 1);
	}
	run->source = run->cwd = NULL;

	map_release(&redactor.units);
	buffer_release(&redactor.text);
	buffer_release(&redactor.path);
}
