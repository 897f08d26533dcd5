/* GCC's compilers proper, which export their functions for plugins. */

#include "markers/base/output.h"
#include "markers/hook/callback_phases.h"
#include "markers/presets/gcc_source.h"
#include "markers/presets/preset.h"
#include "sys/readable.h"

#include <string.h>

/* The first fields of GCC's opt_pass. */
struct pass {
	const void *methods;
	int type;
	const char *name;
};

static const char *(*assembler_name)(const void *node);

/* A star only tells GCC that the pass has no dump file. */
static const char *name_of_pass(const void *pass)
{
	const char *name = ((const struct pass *)pass)->name;

	return name ? name + (*name == '*') : "unnamed pass";
}

/* Uses the mangled name: getting the source name can instantiate templates. */
static void function_entered(struct call *call)
{
	static const char phase[] = "compile function";
	const char *name = assembler_name(call_pointer(call, 0));

	call->scratch = phase_open(phase, sizeof phase - 1, PHASE_FREQUENT);
	phase_add_argument(call->scratch, name, strlen(name));
}

static void function_left(struct call *call)
{
	phase_close(call->scratch);
}

/* It returns false for a pass that is switched off. */
static const struct hook each_pass = {
	.pattern = "_Z16execute_one_passP8opt_pass",
	.frequent = true,
	.name_of_argument = name_of_pass,
};

static const struct hook each_function = {
	.pattern = "_ZN11cgraph_node6expandEv",
	.enter = function_entered,
	.leave = function_left,
};

/* Each compiler has some of these. */
static const struct hook stages[] = {
	{ .pattern = "_Z15preprocess_fileP10cpp_reader",
	  .phase = "preprocessing" },
	{ .pattern = "_Z12c_parse_filev", .phase = "parsing" },
	{ .pattern = "_Z14gfc_parse_filev", .phase = "parsing" },
	{ .pattern = "_Z22c_parse_final_cleanupsv",
	  .phase = "deferred definitions" },
	{ .pattern = "_ZN12symbol_table25finalize_compilation_unitEv",
	  .phase = "optimisation" },
	{ .pattern = "_Z8lto_mainv", .phase = "link-time optimisation" },
	{ .pattern = "_Z26execute_ipa_summary_passesP14ipa_opt_pass_d",
	  .phase = "IPA summaries" },
	{ .pattern = "_Z26execute_all_ipa_transformsb",
	  .phase = "IPA transforms",
	  .frequent = true },
};

/* Checks struct pass by creating a known pass and comparing its name. */
static bool pass_layout_is_known(void)
{
	static const char expected[] = "expand";
	const struct pass *(*make_pass)(void *context) = symbol_find(
		PROGRAM_OBJECT, "_Z16make_pass_expandPN3gcc7contextE");
	const struct pass *pass = make_pass ? make_pass(NULL) : NULL;

	return pass && readable(pass, sizeof *pass) &&
	       readable(pass->name, sizeof expected) &&
	       memcmp(pass->name, expected, sizeof expected) == 0;
}

static void start_source(void)
{
	bool is_cxx = strstr(preset_program(), "plus");

	if (strncmp(preset_program(), "cc1", 3) != 0)
		return;
	if (!gcc_locations_start()) {
		note("--phases could not time the headers and templates in "
		     "%s: %s.",
		     preset_program(), UNKNOWN_VERSION);
		return;
	}
	gcc_headers_start(is_cxx);
	if (is_cxx)
		gcc_templates_start();
}

static const char *start(void)
{
	if (!pass_layout_is_known())
		return UNKNOWN_VERSION;
	if (!hooks_install(PROGRAM_OBJECT, &each_pass, 1))
		return "its passes cannot be hooked";
	hooks_install(PROGRAM_OBJECT, stages, COUNT_OF(stages));
	assembler_name =
		symbol_find(PROGRAM_OBJECT, "_ZNK11symtab_node8asm_nameEv");
	if (assembler_name)
		hooks_install(PROGRAM_OBJECT, &each_function, 1);
	start_source();
	return NULL;
}

const struct preset preset_gcc = {
	.programs = STRINGS("cc1", "cc1plus", "cc1obj", "cc1objplus", "f951",
	                    "lto1"),
	.start = start,
	.finish = gcc_headers_finish,
};
