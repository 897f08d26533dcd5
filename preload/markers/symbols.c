#include "markers/symbols.h"

#include "markers/code_memory.h"
#include "markers/objects.h"
#include "markers/output.h"
#include "markers/sites.h"

#include <link.h>
#include <string.h>

enum {
	MAX_WATCHERS = 4
};

struct search {
	struct object *object;
	symbol_visitor *visit;
	void *context;
	bool stopped;
};

static void (*watchers[MAX_WATCHERS])(void);
static size_t watcher_count;

static bool is_wrapper(const struct elf_function *function)
{
	return function->exported && !strstr(function->name, "phasetrace") &&
	       !strstr(function->name, "san_default_");
}

static bool take_function(const struct elf_function *function, size_t pattern,
                          void *data)
{
	struct search *search = data;
	struct symbol symbol = {
		.name = function->name,
		.address = (void *)(search->object->bias + function->address),
		.function = function,
		.object = search->object,
	};

	if (search->object->is_library && !is_wrapper(function))
		return true;
	search->stopped = !search->visit(&symbol, pattern, search->context);
	return !search->stopped;
}

/* A visitor may start another search, of the same object too. */
static void search_object(struct search *search, const char *const *patterns,
                          size_t count)
{
	struct object *object = search->object;
	const struct elf_file *outer_file = object->file;
	struct elf_file file;
	const char *problem = object_open(object, &file);

	if (problem) {
		note("Nothing in %s was hooked: %s.", object->name, problem);
		return;
	}
	object->file = &file;
	elf_functions_each(&file, patterns, count, take_function, search);
	object->file = outer_file;
	code_seal();
	elf_file_close(&file);
}

void symbols_each(const char *objects, const char *const *patterns,
                  size_t count, symbol_visitor *visit, void *context)
{
	struct search search = { .visit = visit, .context = context };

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

static void age_objects(void)
{
	for (struct object *object = loaded_objects; object;
	     object = object->next)
		object->is_new = false;
}

/* The loader holds its lock, so only one thread is here at a time. */
static void at_debugger_notice(struct call *call)
{
	(void)call;
	if (_r_debug.r_state != RT_CONSISTENT)
		return;
	objects_refresh();
	objects_loading = true;
	for (size_t i = 0; i < watcher_count; i++)
		watchers[i]();
	objects_loading = false;
	age_objects();
}

/*
 * The loader calls an empty function for debuggers to stop at. Wrapping dlopen
 * would change whose search path it uses, and miss the constructors' calls.
 */
bool objects_watch(void (*loaded)(void))
{
	static const struct hook notice = { .enter = at_debugger_notice,
		                            .entry_only = true };

	if (watcher_count == MAX_WATCHERS)
		return false;
	if (watcher_count == 0) {
		objects_refresh();
		age_objects();
		if (!hook_empty_function(_r_debug.r_brk, &notice))
			return false;
	}
	watchers[watcher_count++] = loaded;
	return true;
}
