#include "analysis/findings/build_system.h"

#include "base/text.h"
#include "model/walk.h"

const struct process *build_tool_above(const struct run *run, uint32_t process)
{
	const struct process *at = run_process(run, process);

	while (at && (at = run_process(run, at->parent)) &&
	       (at->forked || !scheduler_of(at)))
		continue;
	return at;
}

/* CMake keeps objects and scripts in directories called CMakeFiles. */
static bool is_cmake_step(const struct analysis *analysis, uint32_t process)
{
	const struct run *run = analysis->run;
	const struct process *top = run_process(run, process);

	FOR_EACH (file, &analysis->observed.files) {
		if (strstr(file->path, "/CMakeFiles/"))
			return true;
	}
	for (const struct process *at = top; at;
	     at = walk_below(run, top, at)) {
		for (const char *const *word = at->args; *word; word++) {
			if (strstr(*word, "CMakeFiles/"))
				return true;
		}
	}
	return false;
}

enum build_language language_of(const struct analysis *analysis, uint32_t node)
{
	uint32_t process = analysis->graph.nodes.items[node].process;
	const struct process *tool = build_tool_above(analysis->run, process);

	if (is_cmake_step(analysis, process))
		return LANGUAGE_CMAKE;
	if (!tool || !tool->tool)
		return LANGUAGE_OTHER;
	return strstr(tool->tool, "make")    ? LANGUAGE_MAKE
	       : strstr(tool->tool, "ninja") ? LANGUAGE_NINJA
	       : scheduler_of(tool)->crates  ? LANGUAGE_CARGO
	                                     : LANGUAGE_OTHER;
}

enum build_language language_around(const struct analysis *analysis,
                                    uint32_t process)
{
	return analysis->graph.steps == 0
	               ? LANGUAGE_OTHER
	               : language_of(analysis,
	                             analysis->graph.node_of[process]);
}

const char *link_flags_place(const struct analysis *analysis, uint32_t process)
{
	const struct process *linker = run_process(analysis->run, process);

	switch (language_around(analysis, process)) {
	case LANGUAGE_MAKE:
		return "LDFLAGS";
	case LANGUAGE_CMAKE:
		return find_argument(linker, "-shared")
		               ? "CMAKE_SHARED_LINKER_FLAGS"
		               : "CMAKE_EXE_LINKER_FLAGS";
	case LANGUAGE_CARGO:
		return "RUSTFLAGS";
	default:
		return "the link command";
	}
}

const char *compile_flags_place(const struct analysis *analysis,
                                uint32_t process)
{
	switch (language_around(analysis, process)) {
	case LANGUAGE_MAKE:
		return "CFLAGS or CXXFLAGS";
	case LANGUAGE_CMAKE:
		return "add_compile_options()";
	default:
		return "the compile commands";
	}
}

const char *variable_with_flag(const struct run *run, uint32_t process,
                               const char *flag)
{
	static const char *const names[] = { "LDFLAGS", "CC",     "CXX",
		                             "FC",      "CFLAGS", "CXXFLAGS" };

	for (const struct process *tool = build_tool_above(run, process); tool;
	     tool = build_tool_above(run, process_id(run, tool))) {
		for (size_t i = 0; i < COUNT_OF(names); i++) {
			const char *word = find_argument(tool, names[i]);

			if (word && word[strlen(names[i])] == '=' &&
			    strstr(word, flag))
				return names[i];
		}
	}
	return NULL;
}

const char *find_argument(const struct process *process, const char *prefix)
{
	for (const char *const *word = process->args; *word; word++) {
		if (text_starts(*word, prefix))
			return *word;
	}
	return NULL;
}
