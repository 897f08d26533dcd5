/*
 * Classification takes two passes. The first goes from parents to children, and
 * looks only at each command line. The second goes from children to parents,
 * because a driver's role depends on what it started: `gcc -c` starts cc1 and
 * stays a driver, while `clang -c` starts nothing and is the compiler.
 */

#include "model/classify/classify.h"

#include "base/memory.h"
#include "base/text.h"
#include "model/classify/probes.h"
#include "model/classify/unit_namer.h"

#include <fnmatch.h>

#define ROLE_BIT(role) (1U << (role))

/* What the second pass needs to know about a process. */
struct pending_role {
	uint16_t descendant_roles;
	uint8_t solo_role; /* a driver's role if it starts no helper */
	bool script : 1;
	bool fixed : 1; /* the user or an importer gave the role */
};

/* What all the processes of one program share. */
struct program_class {
	const char *tool;
	const struct role_rule *rule; /* or NULL */
	bool probe;
};

struct classifier {
	struct run *run;
	const struct role_rules *rules;
	struct command_line line;
	struct unit_namer units;
	VECTOR(struct program_class) classes; /* by program */
	struct pending_role *pending_roles;   /* by process */
	const char *dir; /* the last cwd, to which `probe_dir` applies */
	bool probe_dir;
};

/* The last rule that matches the tool, the file name or the path. */
static const struct role_rule *find_rule(const struct role_rules *rules,
                                         const char *tool, const char *path)
{
	for (size_t i = rules ? rules->list.count : 0; i-- > 0;) {
		const struct role_rule *rule = &rules->list.items[i];

		if (fnmatch(rule->glob, tool, 0) == 0 ||
		    fnmatch(rule->glob, path_name(path), 0) == 0 ||
		    fnmatch(rule->glob, path, 0) == 0)
			return rule;
	}
	return NULL;
}

static void classify_new_programs(struct classifier *classifier)
{
	const struct programs *programs = &classifier->line.programs;

	while (classifier->classes.count < programs->list.count) {
		const struct program *program =
			&programs->list.items[classifier->classes.count];
		const char *tool = pool_intern_bytes(&classifier->run->strings,
		                                     program->name.text,
		                                     program->name.length);
		struct program_class class = {
			tool,
			find_rule(classifier->rules, tool, program->path),
			is_probe_file(program->path),
		};
		VECTOR_PUSH(&classifier->classes, class);
	}
}

static bool is_in_probe_dir(struct classifier *classifier,
                            const struct process *process)
{
	if (process->cwd != classifier->dir) {
		classifier->dir = process->cwd;
		classifier->probe_dir =
			process->cwd && is_probe_dir(process->cwd);
	}
	return classifier->probe_dir;
}

static bool names_probe_file(const struct command_line *line)
{
	FOR_EACH (file, &line->files) {
		if (file->use != FILE_LIBRARY_DIR &&
		    file->use != FILE_IN_TEXT && is_probe_file(file->path))
			return true;
	}
	return false;
}

static enum role solo_role_of(const struct process *process,
                              const struct command_line *line)
{
	const char *source = command_line_first(line, FILE_SOURCE);

	if (!source) {
		bool linked = line->stage == STAGE_LINK &&
		              process->exit_code == 0 && !process->opaque;
		return linked ? ROLE_LINK : ROLE_DRIVER;
	}
	if (line->stage == STAGE_PREPROCESS)
		return ROLE_PREPROCESS;
	return text_ends(source, ".s") || text_ends(source, ".S")
	               ? ROLE_ASSEMBLE
	               : ROLE_COMPILE;
}

/* Refines the role that the table gave, from the command line. */
static void role_from_arguments(struct classifier *classifier,
                                struct process *process,
                                const struct identity *identity,
                                struct pending_role *pending)
{
	struct command_line *line = &classifier->line;

	command_line_read_as(line, process, identity);
	if ((line->query && process->args[0]) ||
	    is_lone_query(identity->args) || names_probe_file(line) ||
	    is_in_probe_dir(classifier, process))
		process->role = ROLE_PROBE;
	else if (pending->fixed)
		return;
	else if (process->role == ROLE_COMPILE &&
	         line->stage == STAGE_PREPROCESS)
		process->role = ROLE_PREPROCESS;
	else if (identity->known && (identity->known->flags & TOOL_MAY_COMPILE))
		pending->solo_role = solo_role_of(process, line);
}

static void classify_program(struct classifier *classifier,
                             struct process *process, bool under_probe)
{
	struct identity identity =
		identify(&classifier->line.programs, process);
	struct pending_role *pending =
		&classifier
			 ->pending_roles[process_id(classifier->run, process)];

	classify_new_programs(classifier);

	const struct program_class *classes = classifier->classes.items;
	const struct role_rule *rule =
		classes[identity.program].rule ?: classes[identity.alias].rule;

	process->tool = classes[identity.program].tool;
	if (under_probe || classes[identity.program].probe) {
		process->role = ROLE_PROBE;
		return;
	}

	if (rule || identity.known)
		process->role = rule ? rule->role : identity.known->role;
	*pending = (struct pending_role){ .solo_role = ROLE_DRIVER,
		                          .script = identity.script,
		                          .fixed = rule != NULL };
	role_from_arguments(classifier, process, &identity, pending);
	unit_namer_name(&classifier->units, process, &classifier->line);
}

static void classify_process(struct classifier *classifier,
                             struct process *process)
{
	const struct process *parent =
		run_process(classifier->run, process->parent);

	if (process->tool) {
		classifier->pending_roles[process_id(classifier->run, process)]
			.fixed = true;
	} else if (process->forked && parent) {
		process->tool = parent->tool;
		process->role = parent->role;
		unit_namer_name(&classifier->units, process, NULL);
	} else {
		classify_program(classifier, process,
		                 parent && parent->role == ROLE_PROBE);
	}
}

static bool delegates(const struct process *driver, struct pending_role pending)
{
	unsigned helpers = ROLE_BIT(ROLE_CACHE) | ROLE_BIT(ROLE_LTO) |
	                   ROLE_BIT(pending.solo_role);

	if (pending.solo_role == ROLE_LINK)
		helpers |= ROLE_BIT(ROLE_DRIVER);
	else
		helpers |= ROLE_BIT(ROLE_COMPILE) | ROLE_BIT(ROLE_PREPROCESS) |
		           ROLE_BIT(ROLE_ASSEMBLE);
	return driver->successor != NONE ||
	       (pending.descendant_roles & helpers);
}

/*
 * True for a stub that starts the real tool of the same name, such as ghc's
 * shell script or rustup's `cargo`.
 */
static bool is_launcher(const struct run *run, const struct process *process,
                        struct pending_role pending)
{
	const struct process *next = run_process(run, process->successor);

	if (process->role == ROLE_COMPILE)
		return (pending.script || next) &&
		       (pending.descendant_roles & ROLE_BIT(ROLE_COMPILE));
	return process->role == ROLE_BUILD && !pending.script && next &&
	       next->tool == process->tool && next->exe != process->exe;
}

/* Returns whether any role changed. */
static bool resolve_drivers(struct classifier *classifier)
{
	const struct run *run = classifier->run;
	bool changed = false;

	for (size_t id = run->processes.count; id-- > 0;) {
		struct process *process = &run->processes.items[id];
		struct pending_role pending = classifier->pending_roles[id];
		enum role before = process->role;

		if (!pending.fixed && !process->forked) {
			if (before == ROLE_DRIVER &&
			    !delegates(process, pending))
				process->role = pending.solo_role;
			else if (is_launcher(run, process, pending))
				process->role = ROLE_DRIVER;
			changed |= process->role != before;
		}
		if (process->parent != NONE)
			classifier->pending_roles[process->parent]
				.descendant_roles |=
				pending.descendant_roles |
				(process->forked ? 0 : ROLE_BIT(process->role));
	}
	return changed;
}

static void update_forks(struct run *run)
{
	FOR_EACH (process, &run->processes) {
		if (process->forked && process->parent != NONE)
			process->role = run_process(run, process->parent)->role;
	}
}

void classify_run(struct run *run, const struct role_rules *rules)
{
	struct classifier classifier = {
		.run = run,
		.rules = rules,
		.units = unit_namer_new(run),
		.pending_roles =
			ALLOCATE(struct pending_role, run->processes.count),
	};

	FOR_EACH (process, &run->processes)
		classify_process(&classifier, process);
	unit_namer_finish(&classifier.units);
	if (resolve_drivers(&classifier))
		update_forks(run);

	command_line_release(&classifier.line);
	VECTOR_RELEASE(&classifier.classes);
	free(classifier.pending_roles);
}
