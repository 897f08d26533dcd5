#include "analysis/code/code.h"

#include "base/memory.h"

#include <string.h>

static void offer_member(struct definition_group *group,
                         const struct definition *member)
{
	for (size_t i = 0; i < MAX_MEMBERS && member; i++) {
		const struct definition *held = group->members[i];

		if (!held || member->total_ns > held->total_ns) {
			group->members[i] = member;
			member = held;
		}
	}
}

static void add_member(struct definition_group *group,
                       const struct definition *member)
{
	group->place = group->place ?: member->place;
	group->count += member->count;
	group->total_ns = measure_add(group->total_ns, member->outer_ns);
	group->self_ns = measure_add(group->self_ns, member->self_ns);
	if (!member->name)
		return;
	group->names++;
	group->repeated_ns = measure_add(
		group->repeated_ns,
		member->outer_ns - member->outer_ns / MAX(member->count, 1));
	offer_member(group, member);
}

static int compare_groups(const void *left, const void *right)
{
	const struct definition_group *a = left, *b = right;

	return COMPARE(b->total_ns, a->total_ns) ?: strcmp(a->name, b->name);
}

static struct definition_groups group_by_stem(const struct definitions *table,
                                              enum definition_kind kind)
{
	struct definition_groups groups = { 0 };
	struct map ids = { 0 };

	FOR_EACH (member, &table->list) {
		if (member->kind != kind)
			continue;

		uint32_t fresh = (uint32_t)groups.list.count;
		uint32_t id =
			map_get_or_put(&ids, (uintptr_t)member->stem, fresh);
		if (id >= fresh)
			VECTOR_PUSH(&groups.list,
			            (struct definition_group){
					    .name = member->stem });
		add_member(&groups.list.items[id], member);
	}
	map_release(&ids);
	VECTOR_SORT(&groups.list, compare_groups);
	return groups;
}

static void measure_compiles(struct code_costs *code, const struct run *run,
                             const struct times *times)
{
	bool *seen = ALLOCATE(bool, run->processes.count);

	code->weighted_ns = UNKNOWN;
	FOR_EACH (phase, &run->phases) {
		const struct process *process =
			run_process(run, phase->process);

		if (!process && phase->parent == NONE && !phase->overlaps)
			code->compile_ns =
				measure_add(code->compile_ns, phase->wall_ns);
		if (!process || seen[phase->process] ||
		    process->role == ROLE_LINK ||
		    process->role == ROLE_ASSEMBLE)
			continue;
		seen[phase->process] = true;
		code->compile_ns = measure_add(
			code->compile_ns, times->of[phase->process].self_ns);
		code->weighted_ns =
			measure_add(code->weighted_ns,
		                    times->of[phase->process].weighted_ns);
	}
	free(seen);
}

struct code_costs code_costs_of(const struct run *run,
                                const struct times *times)
{
	struct code_costs code = { .headers = headers_of(run) };

	FOR_EACH (definition, &run->definitions.list)
		definitions_add(&code.definitions, &code.strings, *definition);
	definitions_add_phases(&code.definitions, &code.strings, run, NULL);
	for (enum definition_kind kind = 0; kind < DEFINITION_KINDS; kind++)
		code.groups[kind] = group_by_stem(&code.definitions, kind);
	measure_compiles(&code, run, times);
	return code;
}

int64_t code_wall_ns(const struct code_costs *code, int64_t compile_ns)
{
	if (!known(code->weighted_ns) || code->compile_ns <= 0)
		return UNKNOWN;
	return (int64_t)((double)MIN(compile_ns, code->compile_ns) /
	                 (double)code->compile_ns * (double)code->weighted_ns);
}

void code_costs_release(struct code_costs *code)
{
	headers_release(&code->headers);
	for (enum definition_kind kind = 0; kind < DEFINITION_KINDS; kind++)
		VECTOR_RELEASE(&code->groups[kind].list);
	definitions_release(&code->definitions);
	pool_release(&code->strings);
}
