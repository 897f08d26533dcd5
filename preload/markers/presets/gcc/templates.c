/* Makes GCC's template instantiations phases, named as clang names them. */

#include "markers/hook/callback_phases.h"
#include "markers/presets/gcc/source.h"
#include "markers/presets/parts.h"
#include "markers/presets/preset.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum {
	NAME_SIZE = 512
};

static bool names_are_known(void)
{
	static struct part names = { .what = "the names of templates" };
	static bool checked, known;

	if (checked)
		return known;
	checked = true;
	known = gcc_names_start();
	if (!known)
		part_fail(&names, unknown_version);
	return known;
}

/* Both functions return what they instantiated. */
static void describe(struct call *call)
{
	static char text[PATH_MAX];
	const struct tree *entity = (void *)*call->result;

	if (!entity || !names_are_known())
		return;

	struct source_line definition = gcc_definition(entity);
	gcc_name(entity, text, NAME_SIZE);
	phase_add_argument(call->scratch, text, strlen(text));
	if (!definition.file)
		return;
	snprintf(text, sizeof text, "%s:%u", definition.file, definition.line);
	phase_add_argument(call->scratch, text, strlen(text));
}

static struct part instantiations[] = {
	{ .hooks = HOOKS(
		  { .pattern = "_Z26instantiate_class_templateP9tree_node",
	            .phase = "InstantiateClass",
	            .frequent = true,
	            .describe = describe }) },
	{ .hooks = HOOKS({ .pattern = "_Z16instantiate_declP9tree_nodebb",
	                   .phase = "InstantiateFunction",
	                   .frequent = true,
	                   .describe = describe }) },
};

void gcc_templates_start(void)
{
	parts_start(PROGRAM_OBJECT, instantiations, COUNT_OF(instantiations));
}
