#include "model/definitions.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/symbol.h"
#include "base/text.h"
#include "model/nesting.h"

enum {
	/*
	 * With this many names, a new one that took little time counts only
	 * towards its group. Those that many compiles repeat have come by then.
	 */
	MAX_NAMES = 500 * 1000,
	LITTLE_NS = 20 * MILLISECOND,
	NO_KIND = -1,
};

static int kind_of(const struct phase *phase)
{
	static const struct {
		const char *phase;
		enum definition_kind kind;
	} kinds[] = {
		{ "InstantiateClass", DEFINITION_TEMPLATE },
		{ "InstantiateFunction", DEFINITION_TEMPLATE },
		{ "compile function", DEFINITION_FUNCTION },
		{ "CodeGen Function", DEFINITION_FUNCTION },
		{ "OptFunction", DEFINITION_FUNCTION },
		{ "PassManager<llvm::Function>", DEFINITION_FUNCTION },
		{ "PassManager<Function>", DEFINITION_FUNCTION },
	};

	if (!phase->args[0] || !*phase->args[0] || !known(phase->wall_ns))
		return NO_KIND;
	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		if (text_equal(phase->name, kinds[i].phase))
			return (int)kinds[i].kind;
	}
	return NO_KIND;
}

static uint64_t key_of(const struct definition *definition)
{
	return hash_string(2 * definition->kind + !definition->name,
	                   definition->name ?: definition->stem);
}

void definitions_add(struct definitions *table, struct pool *strings,
                     struct definition definition)
{
	uint32_t id = map_get(&table->ids, key_of(&definition));

	if (id == NONE && table->list.count >= MAX_NAMES &&
	    definition.total_ns < LITTLE_NS) {
		definition.name = NULL;
		id = map_get(&table->ids, key_of(&definition));
	}
	if (id == NONE) {
		id = (uint32_t)table->list.count;
		map_put(&table->ids, key_of(&definition), id);
		VECTOR_PUSH(
			&table->list,
			(struct definition){
				.stem = pool_intern(strings, definition.stem),
				.name = pool_intern(strings, definition.name),
				.kind = definition.kind });
	}

	struct definition *sum = &table->list.items[id];
	sum->place = sum->place ?: pool_intern(strings, definition.place);
	sum->total_ns = measure_add(sum->total_ns, definition.total_ns);
	sum->outer_ns = measure_add(sum->outer_ns, definition.outer_ns);
	sum->self_ns = measure_add(sum->self_ns, definition.self_ns);
	sum->count += definition.count;
}

/* The groups of a run's phases. */
struct stem_groups {
	uint32_t *of; /* by phase: an index in `list`, or NONE */
	VECTOR(struct definition) list; /* only the stem and the kind are set */
	struct pool strings;
};

static struct stem_groups group_by_stem(const struct run *run)
{
	struct stem_groups groups = { .of = ALLOCATE(uint32_t,
		                                     run->phases.count) };
	struct map by_name = { 0 }, by_stem = { 0 };
	struct buffer text = { 0 };

	for (size_t id = 0; id < run->phases.count; id++) {
		const struct phase *phase = &run->phases.items[id];
		int kind = kind_of(phase);
		uint64_t name = 2 * (uintptr_t)phase->args[0] + (kind > 0);

		groups.of[id] =
			kind == NO_KIND ? NONE : map_get(&by_name, name);
		if (kind == NO_KIND || groups.of[id] != NONE)
			continue;
		buffer_truncate(&text, 0);
		add_symbol_stem(&text, phase->args[0]);

		const char *stem = pool_intern(&groups.strings, text.data);
		uint32_t fresh = (uint32_t)groups.list.count;
		groups.of[id] = map_get_or_put(
			&by_stem, 2 * (uintptr_t)stem + (kind > 0), fresh);
		map_put(&by_name, name, groups.of[id]);
		if (groups.of[id] == fresh)
			VECTOR_PUSH(&groups.list,
			            (struct definition){
					    stem, .kind = (uint8_t)kind });
	}
	buffer_release(&text);
	map_release(&by_name);
	map_release(&by_stem);
	return groups;
}

static void add_grouped(struct definitions *table, struct pool *strings,
                        const struct run *run, const struct stem_groups *groups,
                        const bool *chosen)
{
	bool *inside =
		phases_inside_own_group(run, groups->of, groups->list.count);

	for (size_t id = 0; id < run->phases.count; id++) {
		const struct phase *phase = &run->phases.items[id];
		if (groups->of[id] == NONE || (chosen && !chosen[id]))
			continue;

		struct definition one = groups->list.items[groups->of[id]];
		one.name = phase->args[0];
		one.place = phase->args[1];
		one.total_ns = phase->wall_ns;
		one.outer_ns = inside[id] ? 0 : phase->wall_ns;
		one.self_ns = known_or(phase->self_ns, phase->wall_ns);
		one.count = phase->count;
		definitions_add(table, strings, one);
	}
	free(inside);
}

void definitions_add_phases(struct definitions *table, struct pool *strings,
                            const struct run *run, const bool *chosen)
{
	struct stem_groups groups = group_by_stem(run);

	if (groups.list.count > 0)
		add_grouped(table, strings, run, &groups, chosen);
	free(groups.of);
	VECTOR_RELEASE(&groups.list);
	pool_release(&groups.strings);
}

void definitions_release(struct definitions *table)
{
	VECTOR_RELEASE(&table->list);
	map_release(&table->ids);
}
