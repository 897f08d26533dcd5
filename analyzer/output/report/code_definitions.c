/* `report --by template` and `--by function`, as text and as JSON. */

#include "base/numbers.h"
#include "base/text.h"
#include "output/report/code.h"
#include "output/text/table.h"

enum {
	EXPLAINED_GROUPS = 5,
};

static const struct {
	const char *title;
	const char *key;
	const char *members_key;
	const char *compilers; /* that record them */
} words[] = {
	[DEFINITION_TEMPLATE] = { "template", "templates", "instantiations",
	                          "g++ or clang++" },
	[DEFINITION_FUNCTION] = { "function", "functions", "names",
	                          "gcc, clang or rustc" },
};

void print_definition_table(const struct screen *screen,
                            const struct analysis *analysis,
                            enum definition_kind kind, size_t top)
{
	const struct column columns[] = {
		{ words[kind].title, COLUMN_NAME },
		{ "count", COLUMN_NUMBER },
		{ "distinct", COLUMN_NUMBER },
		{ "total", COLUMN_NUMBER },
		{ "self", COLUMN_NUMBER },
		{ "defined at", COLUMN_NAME },
		{ "", COLUMN_BAR },
	};
	const struct definition_groups *groups = &analysis->code.groups[kind];
	struct table *table = table_new(columns, COUNT_OF(columns));
	bool templates = kind == DEFINITION_TEMPLATE;

	for (size_t i = 0; i < MIN(groups->list.count, top); i++) {
		const struct definition_group *group = &groups->list.items[i];

		table_cell(table, group->name);
		table_cell(table, human_count(group->count).text);
		table_cell(table,
		           templates ? human_count(group->names).text : NULL);
		table_cell(table, human_time(group->total_ns).text);
		table_cell(table,
		           templates ? human_time(group->self_ns).text : NULL);
		table_cell(table,
		           group->place ? path_name(group->place) : NULL);
		table_bar(table, group->total_ns,
		          groups->list.items[0].total_ns);
	}
	table_finish(table, screen);
	print_left_out(screen, groups->list.count, top);
}

static void print_instantiations(const struct screen *screen,
                                 const struct definition_groups *groups,
                                 size_t top)
{
	static const struct column columns[] = {
		{ "their costliest instantiations", COLUMN_NAME },
		{ "count", COLUMN_NUMBER },
		{ "total", COLUMN_NUMBER },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));

	for (size_t i = 0; i < MIN(groups->list.count, top); i++) {
		const struct definition *const *members =
			groups->list.items[i].members;

		for (size_t at = 0; at < MAX_MEMBERS && members[at]; at++) {
			table_cell(table, members[at]->name);
			table_cell(table, human_count(members[at]->count).text);
			table_cell(table,
			           human_time(members[at]->total_ns).text);
		}
	}
	screen_newline(screen);
	table_finish(table, screen);
}

void print_by_definition(const struct screen *screen,
                         const struct analysis *analysis,
                         enum definition_kind kind, size_t top)
{
	const struct definition_groups *groups = &analysis->code.groups[kind];

	if (groups->list.count == 0) {
		screen_paragraph(
			screen, STYLE_PLAIN,
			analysis->run->seeks_phases
				? "This run has no %s. They come from %s, and "
				  "only if they are slow enough."
				: "This run has no %s. Record them from %s "
				  "with "
				  "`phasetrace run --phases`.",
			words[kind].key, words[kind].compilers);
		return;
	}
	print_definition_table(screen, analysis, kind, top);
	if (kind == DEFINITION_TEMPLATE)
		print_instantiations(screen, groups,
		                     MIN(top, (size_t)EXPLAINED_GROUPS));
}

static void write_group(struct json_writer *json,
                        const struct definition_group *group,
                        const char *members_key)
{
	json_begin_object(json, NULL);
	json_string(json, "name", group->name);
	json_integer(json, "count", group->count);
	json_integer(json, "total_ns", group->total_ns);
	json_integer(json, "self_ns", group->self_ns);
	json_string(json, "defined_at", group->place);
	json_begin_array(json, members_key);
	for (size_t i = 0; i < MAX_MEMBERS && group->members[i]; i++) {
		json_begin_object(json, NULL);
		json_string(json, "name", group->members[i]->name);
		json_integer(json, "count", group->members[i]->count);
		json_integer(json, "total_ns", group->members[i]->total_ns);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

void write_definitions(struct json_writer *json,
                       const struct analysis *analysis,
                       enum definition_kind kind)
{
	json_begin_array(json, words[kind].key);
	FOR_EACH (group, &analysis->code.groups[kind].list)
		write_group(json, group, words[kind].members_key);
	json_end_array(json);
}
