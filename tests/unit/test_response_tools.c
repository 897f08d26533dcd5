/* The library's list of tools that take `@file`, against the analyzer's table.
 */

#include "unit/unit.h"

#include "format/response_tools.h"
#include "model/classify/syntax/syntax.h"

#include <stdio.h>

/* Compilers and assemblers that have no `@file`. */
#define WITHOUT_RESPONSE_FILES                                                 \
	"cicc cudafe++ ptxas yasm ocamlc ocamlc.opt ocamlopt ocamlopt.opt "    \
	"valac"

static bool next_name(const char **list, char name[64])
{
	int length = 0;
	bool found = sscanf(*list, "%63s%n", name, &length) == 1;

	*list += length;
	return found;
}

static bool makes_code(enum role role)
{
	return role == ROLE_DRIVER || role == ROLE_COMPILE ||
	       role == ROLE_ASSEMBLE || role == ROLE_LINK || role == ROLE_LTO ||
	       role == ROLE_ARCHIVE;
}

static void check_name(const struct known_tool *tool, const char *name)
{
	bool wrapper = tool->flags & TOOL_WRAPPER;
	bool takes = !wrapper && makes_code(tool->role) &&
	             !is_among(name, WITHOUT_RESPONSE_FILES);
	/* Such as strip, java and cgo. */
	bool may_take =
		!(tool->flags & (TOOL_UTILITY | TOOL_INTERPRETER)) &&
		(tool->role == ROLE_OTHER || tool->role == ROLE_PREPROCESS);

	if (pt_is_wrapper(name) != wrapper ||
	    (!may_take && pt_takes_response_files(name) != takes))
		fail_msg("format/response_tools.h is wrong about %s", name);
}

static void every_known_tool_is_on_the_right_list(void **state)
{
	const struct known_tool *tool;
	char name[64];

	(void)state;
	for (size_t row = 0; (tool = tool_in_row(row)); row++) {
		for (const char *list = tool->names; next_name(&list, name);)
			check_name(tool, name);
	}
}

static void every_listed_tool_is_known(void **state)
{
	const char *list =
		PT_CROSS_TOOLS " " PT_NATIVE_TOOLS " " PT_WRAPPER_TOOLS;
	char name[64];

	(void)state;
	while (next_name(&list, name)) {
		if (!tool_find(name, strlen(name)))
			fail_msg("%s is not in the table of tools", name);
	}
}

static void prefixes_and_versions_are_passed_over(void **state)
{
	const char *tools = "/usr/bin/x86_64-linux-gnu-gcc-12 avr-g++ clang18 "
			    "arm-none-eabi-ld.bfd x86_64-w64-mingw32-gcc-posix "
			    "i686-w64-mingw32-g++-12-win32 llvm-ar-14 "
			    "ghc-9.0.2 ld.lld-19 ld.mine";
	const char *others = "curl /opt/gcc/curl gcc-upload ascii cc1x ld.so "
			     "ld.so.1 ld-linux-x86-64.so.2 short-link rustup -";
	char name[64];

	(void)state;
	while (next_name(&tools, name)) {
		if (!pt_takes_response_files(name))
			fail_msg("%s takes response files", name);
	}
	while (next_name(&others, name)) {
		if (pt_takes_response_files(name))
			fail_msg("%s takes no response files", name);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_known_tool_is_on_the_right_list),
		cmocka_unit_test(every_listed_tool_is_known),
		cmocka_unit_test(prefixes_and_versions_are_passed_over),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
