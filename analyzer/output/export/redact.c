#include "output/export/redact.h"

#include "base/hash.h"
#include "base/text.h"

#include <ctype.h>

/* Folders that hold a home folder for each user. */
static const char *const home_parents[] = { "/home/", "/Users/" };

/* Any other folder may be somebody's home, under a name that we don't know. */
static const char *const system_folders[] = {
	"/usr/", "/bin/", "/sbin/", "/lib/", "/lib64/", "/nix/store/",
};

static bool ends_name(char next)
{
	return !isalnum((unsigned char)next) && next != '_' && next != '-';
}

/* The length of the home folder that `text` starts with, or 0. */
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
	for (size_t i = 0; path && i < COUNT_OF(system_folders); i++) {
		if (text_starts(path, system_folders[i]))
			return path;
	}
	return path ? pool_intern(&redactor->run->strings, path_name(path))
	            : NULL;
}

static const char *redact_unit(struct redactor *redactor, const char *unit)
{
	if (!unit)
		return NULL;

	uint32_t number =
		map_get_or_put(&redactor->numbers, hash_string(0, unit),
	                       (uint32_t)redactor->numbers.count + 1);
	return pool_format(&redactor->run->strings, "unit-%u", number);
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

static void redact_process(struct redactor *redactor, struct process *process)
{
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

	/* Compilers name threads after the units that they work on. */
	FOR_EACH (thread, &run->threads) {
		if (!text_equal(thread->name, "main"))
			thread->name =
				pool_format(&run->strings, "thread-%td",
			                    thread - run->threads.items + 1);
	}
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

/* A step without a unit goes by the name of its tool, which is no secret. */
static const char *redact_step(struct redactor *redactor, const char *name,
                               uint32_t id)
{
	const struct process *process = run_process(redactor->run, id);

	return process && text_equal(name, process->tool)
	               ? process->tool
	               : redact_unit(redactor, name);
}

static void redact_story(struct redactor *redactor, struct story *story)
{
	for (size_t id = 0; id < story->graph.nodes.count; id++)
		story->names[id].text =
			redact_step(redactor, story->names[id].text,
		                    story->graph.nodes.items[id].process);
	FOR_EACH (step, &story->path.steps)
		step->unit = redact_step(redactor, step->unit, step->process);
	FOR_EACH (link, &story->links.list)
		link->output = redact_unit(redactor, link->output);
	for (size_t i = 0; i < story->findings.count; i++) {
		struct finding *finding = &story->findings.items[i];

		if (finding->kind != FINDING_CACHE_MISSES)
			finding->name = redact_step(redactor, finding->name,
			                            finding->process);
	}
}

void redact(struct redactor *redactor, struct run *run, struct story *story)
{
	redactor->run = run;
	FOR_EACH (process, &run->processes)
		redact_process(redactor, process);
	redact_phases(redactor);
	redact_story(redactor, story);

	FOR_EACH (note, &run->notes)
		*note = without_homes(redactor, *note);
	if (run->command[0]) {
		const char *program = redact_program(redactor, run->command[0]);
		run->command = run_strings(run, &program, 1);
	}
	run->source = run->cwd = NULL;
}

void redactor_release(struct redactor *redactor)
{
	map_release(&redactor->numbers);
	buffer_release(&redactor->text);
}
