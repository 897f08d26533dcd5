#include "model/classify/classify.h"

#include "base/memory.h"
#include "base/text.h"
#include "model/classify/probes.h"
#include "model/classify/unit_namer.h"

#include <fnmatch.h>

#define ROLE_BIT(role) (1U << (role))

/* What a process's role may still turn into, once its descendants are known. */
struct prospect {
	uint16_t roles_below;
	uint8_t unaided; /* a driver's role if it delegates nothing */
	bool script : 1;
	bool settled : 1; /* by the user or by a reader */
};

/* What holds for every process of one program. */
struct verdict {
	const char *tool;
	const struct role_rule *rule; /* or NULL */
	bool probe;
};

struct classifier {
	struct run *run;
	const struct role_rules *rules;
	struct command_line line;
	struct unit_namer units;
	VECTOR(struct verdict) verdicts; /* by program */
	struct prospect *prospects;      /* by process */
	const char *dir;                 /* the last one looked at */
	bool probe_dir;
};

/* The last rule that fits the tool, the file's name or its path. */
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

static void judge_new_programs(struct classifier *classifier)
{
	const struct programs *programs = &classifier->line.programs;

	while (classifier->verdicts.count < programs->list.count) {
		const struct program *program =
			&programs->list.items[classifier->verdicts.count];
		const char *tool = pool_intern_bytes(&classifier->run->strings,
		                                     program->name.text,
		                                     program->name.length);
		struct verdict verdict = {
			tool,
			find_rule(classifier->rules, tool, program->path),
			is_probe_file(program->path),
		};
		VECTOR_PUSH(&classifier->verdicts, verdict);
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
		if (file->use != FILE_LIBRARY_DIR && is_probe_file(file->path))
			return true;
	}
	return false;
}

static enum role role_unaided(const struct process *process,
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

/* The role that the command line alone suggests. */
static void read_role(struct classifier *classifier, struct process *process,
                      const struct identity *identity,
                      struct prospect *prospect)
{
	struct command_line *line = &classifier->line;

	command_line_read_as(line, process, identity);
	if ((line->query && process->args[0]) ||
	    is_lone_query(identity->args) || names_probe_file(line) ||
	    is_in_probe_dir(classifier, process))
		process->role = ROLE_PROBE;
	else if (prospect->settled)
		return;
	else if (process->role == ROLE_COMPILE &&
	         line->stage == STAGE_PREPROCESS)
		process->role = ROLE_PREPROCESS;
	else if (identity->known && (identity->known->traits & TOOL_MAY_WORK))
		prospect->unaided = role_unaided(process, line);
}

static void classify_program(struct classifier *classifier,
                             struct process *process, bool under_probe)
{
	struct identity identity =
		identify(&classifier->line.programs, process);
	struct prospect *prospect =
		&classifier->prospects[process_id(classifier->run, process)];

	judge_new_programs(classifier);

	const struct verdict *verdicts = classifier->verdicts.items;
	const struct role_rule *rule = verdicts[identity.program].rule
	                                       ?: verdicts[identity.alias].rule;

	process->tool = verdicts[identity.program].tool;
	if (under_probe || verdicts[identity.program].probe) {
		process->role = ROLE_PROBE;
		return;
	}

	if (rule || identity.known)
		process->role = rule ? rule->role : identity.known->role;
	*prospect = (struct prospect){ .unaided = ROLE_DRIVER,
		                       .script = identity.script,
		                       .settled = rule != NULL };
	read_role(classifier, process, &identity, prospect);
	unit_namer_name(&classifier->units, process, &classifier->line);
}

static void classify_process(struct classifier *classifier,
                             struct process *process)
{
	const struct process *parent =
		run_process(classifier->run, process->parent);

	if (process->tool) {
		classifier->prospects[process_id(classifier->run, process)]
			.settled = true;
	} else if (process->forked && parent) {
		process->tool = parent->tool;
		process->role = parent->role;
		unit_namer_name(&classifier->units, process, NULL);
	} else {
		classify_program(classifier, process,
		                 parent && parent->role == ROLE_PROBE);
	}
}

static bool delegates(const struct process *driver, struct prospect prospect)
{
	unsigned helpers = ROLE_BIT(ROLE_CACHE) | ROLE_BIT(ROLE_LTO) |
	                   ROLE_BIT(prospect.unaided);

	if (prospect.unaided == ROLE_LINK)
		helpers |= ROLE_BIT(ROLE_DRIVER);
	else
		helpers |= ROLE_BIT(ROLE_COMPILE) | ROLE_BIT(ROLE_PREPROCESS) |
		           ROLE_BIT(ROLE_ASSEMBLE);
	return driver->successor != NONE || (prospect.roles_below & helpers);
}

/* ghc's shell script, or rustup's copy named cargo, before the real one. */
static bool only_launches(const struct run *run, const struct process *process,
                          struct prospect prospect)
{
	const struct process *next = run_process(run, process->successor);

	if (process->role == ROLE_COMPILE)
		return (prospect.script || next) &&
		       (prospect.roles_below & ROLE_BIT(ROLE_COMPILE));
	return process->role == ROLE_BUILD && !prospect.script && next &&
	       next->tool == process->tool && next->exe != process->exe;
}

/* Returns whether any role changed. */
static bool settle_drivers(struct classifier *classifier)
{
	const struct run *run = classifier->run;
	bool changed = false;

	for (size_t id = run->processes.count; id-- > 0;) {
		struct process *process = &run->processes.items[id];
		struct prospect prospect = classifier->prospects[id];
		enum role before = process->role;

		if (!prospect.settled && !process->forked) {
			if (before == ROLE_DRIVER &&
			    !delegates(process, prospect))
				process->role = prospect.unaided;
			else if (only_launches(run, process, prospect))
				process->role = ROLE_DRIVER;
			changed |= process->role != before;
		}
		if (process->parent != NONE)
			classifier->prospects[process->parent].roles_below |=
				prospect.roles_below |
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
		.prospects = ALLOCATE(struct prospect, run->processes.count),
	};

	FOR_EACH (process, &run->processes)
		classify_process(&classifier, process);
	unit_namer_finish(&classifier.units);
	if (settle_drivers(&classifier))
		update_forks(run);

	command_line_release(&classifier.line);
	VECTOR_RELEASE(&classifier.verdicts);
	free(classifier.prospects);
}
