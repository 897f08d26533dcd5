#include "model/classify/probes.h"

#include "model/classify/syntax/syntax.h"

static const char *const dirs[] = {
	"/meson-private",
	"/CMakeFiles/CMakeScratch",
	"/CMakeFiles/CMakeTmp",
	"/CMakeFiles/_CMakeLTOTest",
	"/CMakeFiles/FortranCInterface",
};

static const char *const queries[] = { "--version", "-version", "--help",
	                               "-vV",       "-V=full",  NULL };

bool is_probe_file(const char *path)
{
	const char *name = path_name(path);

	/* conftest.py is pytest's. */
	if (text_starts(name, "conftest"))
		return !text_ends(name, ".py");
	if (text_starts(name, "CMake") && strstr(name, "CompilerId."))
		return true;
	/* Meson keeps the commands of real steps there too, in .dat files. */
	if (name != path && strstr(path, "meson-private/"))
		return !text_ends(name, ".dat");
	return text_starts(path, "cmTC_") ||
	       (name != path && strstr(path, "/cmTC_"));
}

bool is_probe_dir(const char *path)
{
	for (size_t i = 0; i < COUNT_OF(dirs); i++) {
		if (strstr(path, dirs[i]))
			return true;
	}
	return strstr(path, "/CMakeFiles/") &&
	       text_starts(path_name(path), "CompilerId");
}

bool is_lone_query(const char *const *args)
{
	return args[0] && !args[1] && is_listed(args[0], queries);
}
