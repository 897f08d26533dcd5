#include "markers/presets/gcc/source.h"

#include <dlfcn.h>

enum {
	MACRO_EXPANSION_POINT = 0, /* of enum location_resolution_kind */
};

struct expanded_location {
	const char *file;
	int line, column;
	void *data;
	bool is_system;
};

/* Each version's linemap_resolve_location. */
static const struct {
	const char *resolve;
	bool wide;
} versions[] = {
	{ "_Z24linemap_resolve_locationP9line_mapsj24location_resolution_"
	  "kindPPK17line_map_ordinary",
	  false },
	{ "_Z24linemap_resolve_locationPK9line_mapsj24location_resolution_"
	  "kindPPK17line_map_ordinary",
	  false },
	{ "_Z24linemap_resolve_locationPK9line_mapsm24location_resolution_"
	  "kindPPK17line_map_ordinary",
	  true },
	{ NULL, false },
};

/* A narrow location is passed in the low half of the same register. */
static struct {
	bool wide;
	void *const *line_table;
	const void *input_location;
	struct expanded_location (*expand)(uint64_t location);
	void (*resolve)(void *table, uint64_t location, int kind,
	                const void **map);
} gcc;

void *gcc_export(const char *name)
{
	void *address = dlsym(RTLD_DEFAULT, name);

	if (!address)
		dlerror();
	return address;
}

bool gcc_locations_start(void)
{
	for (size_t i = 0; versions[i].resolve && !gcc.resolve; i++) {
		gcc.resolve = gcc_export(versions[i].resolve);
		gcc.wide = versions[i].wide;
	}
	gcc.expand = gcc_export(gcc.wide ? "_Z15expand_locationm"
	                                 : "_Z15expand_locationj");
	gcc.line_table = gcc_export("line_table");
	gcc.input_location = gcc_export("input_location");
	return gcc.resolve && gcc.expand && gcc.line_table &&
	       gcc.input_location;
}

bool gcc_locations_are_wide(void)
{
	return gcc.wide;
}

uint64_t gcc_location_at(const void *address)
{
	return gcc.wide ? *(const uint64_t *)address
	                : *(const uint32_t *)address;
}

struct source_line gcc_source_line(uint64_t location)
{
	struct expanded_location expanded = gcc.expand(location);

	/* Such as <built-in> and <command-line>. */
	if (!expanded.file || *expanded.file == '<')
		return (struct source_line){ 0 };
	return (struct source_line){ expanded.file, (unsigned)expanded.line };
}

/* A line map begins with its first location. */
uint64_t gcc_parser_location(void)
{
	const void *map = NULL;

	gcc.resolve(*gcc.line_table, gcc_location_at(gcc.input_location),
	            MACRO_EXPANSION_POINT, &map);
	return map ? gcc_location_at(map) : 0;
}
