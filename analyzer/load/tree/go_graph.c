/*
 * go gives each package a directory, $WORK/bNNN, and runs the package's tools
 * in turn, like the lines of a recipe. The compiler's importcfg names the
 * directories of the packages that it waited for. A link has bNNN/exe.
 */

#include "load/tree/go_graph.h"

#include "base/hash.h"
#include "base/text.h"
#include "model/chain.h"

struct go_action {
	const struct process *importer; /* the tool that has its importcfg */
	uint32_t target;                /* or NONE */
	bool complete;                  /* we saw all that it waited for */
};

struct go_build {
	struct run *run;
	VECTOR(struct go_action) actions;
	struct map action_index; /* by action_key() */
};

/* 0 if the path is not in an action's directory. */
static uint64_t action_key(const char *path)
{
	const char *work = path ? strstr(path, "/go-build") : NULL;
	const char *dir = work ? strchr(work + 1, '/') : NULL;
	size_t digits =
		dir && dir[1] == 'b' ? strspn(dir + 2, "0123456789") : 0;

	if (digits == 0 || dir[2 + digits] != '/')
		return 0;
	return hash_bytes(text_starts(dir + 2 + digits, "/exe/") ||
	                          text_ends(path, ".test"),
	                  dir, 2 + digits);
}

static const char *value_after(const struct process *tool, const char *option)
{
	for (const char *const *word = tool->args; *word; word++) {
		if (text_equal(*word, option))
			return word[1];
	}
	return NULL;
}

static uint64_t key_of_tool(const struct process *tool)
{
	return action_key(value_after(tool, "-o")) ?: action_key(value_after(tool, "-objdir")) ?: action_key(value_after(tool, "-dynout"));
}

static struct go_action *find_action(const struct go_build *build, uint64_t key)
{
	uint32_t index = map_get(&build->action_index, key);

	return index == NONE ? NULL : &build->actions.items[index];
}

static void add_action(struct go_build *build, uint32_t go,
                       const struct process *tool)
{
	struct run *run = build->run;
	uint64_t key = key_of_tool(tool);

	if (!key || hints_of(run, process_id(run, tool)).count == 0 ||
	    !value_after(tool, "-importcfg"))
		return;

	map_put(&build->action_index, key, (uint32_t)build->actions.count);
	VECTOR_PUSH(
		&build->actions,
		(struct go_action){ tool, (uint32_t)run->targets.count, true });
	/* A package is not a file, so it has no directory and no date. */
	VECTOR_PUSH(&run->targets,
	            (struct target){ tool->unit ?: tool->tool, NULL, UNKNOWN,
	                             .tool = go });
}

/* The sampler may have missed a short compile, and with it what that needs. */
static void add_prerequisites(struct go_build *build, struct go_action *action)
{
	struct run *run = build->run;
	struct target *target = &run->targets.items[action->target];
	struct hint_span hints =
		hints_of(run, process_id(run, action->importer));

	target->first_prerequisite = (uint32_t)run->prerequisites.count;
	FOR_EACH (hint, &hints) {
		if (!hint->input || !text_ends(hint->input, ".a"))
			continue;

		const struct go_action *needed =
			find_action(build, action_key(hint->input));
		action->complete &= needed != NULL;
		if (!needed)
			continue;
		VECTOR_PUSH(&run->prerequisites,
		            (struct prerequisite){ needed->target,
		                                   PREREQUISITE_INPUT });
		target->prerequisite_count++;
	}
}

static void add_go_graph(struct run *run, const struct process *go)
{
	struct go_build build = { .run = run };
	bool past_probes = false;

	FOR_EACH_CHILD (child, run, go)
		add_action(&build, process_id(run, go), chain_tail(run, child));
	FOR_EACH (action, &build.actions)
		add_prerequisites(&build, action);
	FOR_EACH_CHILD (child, run, go) {
		uint64_t key = key_of_tool(chain_tail(run, child));
		const struct go_action *action = find_action(&build, key);

		past_probes |= key != 0;
		if (action || (!past_probes && build.actions.count > 0))
			VECTOR_PUSH(&run->jobs,
			            (struct job){
					    process_id(run, child),
					    action ? action->target : NONE,
					    .incomplete = action &&
			                                  !action->complete });
	}
	VECTOR_RELEASE(&build.actions);
	map_release(&build.action_index);
}

void add_go_graphs(struct run *run)
{
	FOR_EACH (process, &run->processes) {
		if (process->role == ROLE_BUILD &&
		    text_equal(process->tool, "go"))
			add_go_graph(run, process);
	}
}
