#include "markers/elf/symbols.h"

#include "markers/base/output.h"
#include "markers/elf/objects.h"

#include <string.h>

struct symbol_search {
	struct object *object;
	symbol_visitor *visit;
	void *context;
	bool stopped;
};

static bool keeps_files;

static bool is_wrapper(const struct elf_function *function)
{
	return function->exported && !strstr(function->name, "phasetrace") &&
	       !strstr(function->name, "san_default_");
}

static bool take_function(const struct elf_function *function, size_t pattern,
                          void *data)
{
	struct symbol_search *search = data;
	struct symbol symbol = {
		.name = function->name,
		.address = (void *)(search->object->bias + function->address),
		.function = function,
		.object = search->object,
	};

	if (search->object->is_preload && !is_wrapper(function))
		return true;
	search->stopped = !search->visit(&symbol, pattern, search->context);
	return !search->stopped;
}

static void close_file(struct object *object)
{
	if (object->file.data)
		elf_file_close(&object->file);
	object->file.data = NULL;
}

void symbols_keep_files(bool keep)
{
	keeps_files = keep;
	for (struct object *object = loaded_objects; object && !keep;
	     object = object->next)
		close_file(object);
}

/* A visitor may start another search, of the same object too. */
static void search_object(struct symbol_search *search,
                          const char *const *patterns, size_t count)
{
	struct object *object = search->object;
	bool was_open = object->file.data;
	const char *problem =
		was_open ? NULL : object_open(object, &object->file);

	if (problem) {
		object->file.data = NULL;
		note("Nothing in %s was hooked: %s.", object->name, problem);
		return;
	}
	elf_functions_each(&object->file, patterns, count, take_function,
	                   search);
	if (!was_open && !keeps_files)
		close_file(object);
}

void symbols_each(const char *objects, const char *const *patterns,
                  size_t count, symbol_visitor *visit, void *context)
{
	struct symbol_search search = { .visit = visit, .context = context };

	objects_refresh();
	for (struct object *object = loaded_objects; object && !search.stopped;
	     object = object->next) {
		search.object = object;
		if (object_matches(object, objects) &&
		    (object->is_new || !objects_loading || objects))
			search_object(&search, patterns, count);
	}
}

static bool keep_first(const struct symbol *symbol, size_t pattern, void *found)
{
	(void)pattern;
	*(void **)found = symbol->address;
	return false;
}

void *symbol_find(const char *objects, const char *pattern)
{
	void *found = NULL;

	symbols_each(objects, &pattern, 1, keep_first, &found);
	return found;
}

const char *object_find(const char *objects)
{
	objects_refresh();
	for (struct object *object = loaded_objects; object;
	     object = object->next) {
		if (object_matches(object, objects))
			return object->path;
	}
	return NULL;
}
