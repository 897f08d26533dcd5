/* GCC's compilers proper, which export their functions for plugins. */

#include "markers/hook/callback_phases.h"
#include "markers/presets/arguments.h"
#include "markers/presets/gcc/source.h"
#include "markers/presets/parts.h"
#include "markers/presets/preset.h"
#include "sys/readable.h"

#include <string.h>

/* The first fields of GCC's opt_pass. */
struct pass {
	const void *methods;
	int type;
	const char *name;
};

typedef const struct pass *pass_maker(void *context);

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

#define C_COMPILERS "cc1", "cc1obj"
#define CXX_COMPILERS "cc1plus", "cc1objplus"
#define OTHER_COMPILERS                                                        \
	"f951", "gnat1", "go1", "d21", "cc1gm2", "crab1", "cobol1"

enum {
	PASSES,
	FUNCTIONS,
	OPTIMISATION,
};

static struct part parts[] = {
	/* It returns false for a pass that is switched off. */
	[PASSES] = { .what = "the passes",
	             .hooks = HOOKS(
			     { .pattern = "_Z16execute_one_passP8opt_pass",
	                       .frequent = true,
	                       .name_of_argument = name_of_pass }),
	             .implied_by = &parts[FUNCTIONS] },
	[FUNCTIONS] = { .what = "`compile function`",
	                .hooks = HOOKS({ .pattern = "_ZN11cgraph_node6expandEv",
	                                 .enter = function_entered,
	                                 .leave = function_left }) },
	[OPTIMISATION] = { .hooks = HOOKS(STAGE("_ZN12symbol_table25finalize_"
	                                        "compilation_unitEv",
	                                        "optimisation")),
	                   .programs = STRINGS(C_COMPILERS, CXX_COMPILERS,
	                                       OTHER_COMPILERS),
	                   .implied_by = &parts[FUNCTIONS] },
	{ .hooks = HOOKS(STAGE("_Z12c_parse_filev", "parsing")),
	  .programs = STRINGS(C_COMPILERS, CXX_COMPILERS),
	  .implied_by = &parts[OPTIMISATION] },
	{ .hooks = HOOKS(STAGE("_Z14gfc_parse_filev", "parsing"),
	                 STAGE("_ada_gnat1drv", "parsing"),
	                 STAGE("_Z20go_parse_input_filesPPKcjbb", "parsing")),
	  .programs = STRINGS(OTHER_COMPILERS),
	  .implied_by = &parts[OPTIMISATION] },
	{ .hooks = HOOKS(
		  STAGE("_Z15preprocess_fileP10cpp_reader", "preprocessing")),
	  .programs = STRINGS(C_COMPILERS, CXX_COMPILERS) },
	{ .hooks = HOOKS(
		  STAGE("_Z22c_parse_final_cleanupsv", "deferred definitions")),
	  .programs = STRINGS(CXX_COMPILERS),
	  .implied_by = &parts[OPTIMISATION] },
	{ .hooks = HOOKS(STAGE("_Z8lto_mainv", "link-time optimisation")),
	  .programs = STRINGS("lto1"),
	  .implied_by = &parts[FUNCTIONS] },
	{ .hooks =
	          HOOKS(STAGE("_Z26execute_ipa_summary_passesP14ipa_opt_pass_d",
	                      "IPA summaries")) },
	{ .hooks = HOOKS({ .pattern = "_Z26execute_all_ipa_transformsb",
	                   .phase = "IPA transforms",
	                   .frequent = true }) },
};

/* Checks struct pass by creating a known pass and comparing its name. */
static bool pass_layout_is_known(pass_maker *make_pass)
{
	static const char expected[] = "expand";
	const struct pass *pass = make_pass(NULL);

	return pass && readable(pass, sizeof *pass) &&
	       readable(pass->name, sizeof expected) &&
	       memcmp(pass->name, expected, sizeof expected) == 0;
}

static void start_source(void)
{
	static struct part source = { .what = "the headers and templates" };
	bool is_cxx = matches_any(preset_program(), STRINGS(CXX_COMPILERS));

	if (!is_cxx && !matches_any(preset_program(), STRINGS(C_COMPILERS)))
		return;
	if (!gcc_locations_start()) {
		part_fail(&source, unknown_version);
		return;
	}
	gcc_headers_start(is_cxx);
	if (is_cxx)
		gcc_templates_start();
}

static void start(void)
{
	pass_maker *make_pass =
		part_find(&parts[PASSES], PROGRAM_OBJECT,
	                  "_Z16make_pass_expandPN3gcc7contextE");

	if (make_pass && !pass_layout_is_known(make_pass))
		part_fail(&parts[PASSES], unknown_version);
	assembler_name = part_find(&parts[FUNCTIONS], PROGRAM_OBJECT,
	                           "_ZNK11symtab_node8asm_nameEv");
	parts_start(PROGRAM_OBJECT, parts, COUNT_OF(parts));
	if (make_pass)
		start_source();
}

const struct preset preset_gcc = {
	.start = start,
	.finish = gcc_headers_finish,
};
