/* Notices the libraries that the program loads after start-up. */

#include <link.h>

#include "markers/elf/objects.h"
#include "markers/hook/hooks.h"
#include "sys/bytes.h"

/* One for a preset, and one for the user's markers. */
static void (*watchers[2])(void);
static size_t watcher_count;

static void mark_objects_old(void)
{
	for (struct object *object = loaded_objects; object;
	     object = object->next)
		object->is_new = false;
}

/* The loader holds its lock, so only one thread is here at a time. */
static void at_loader_breakpoint(struct call *call)
{
	(void)call;
	if (_r_debug.r_state != RT_CONSISTENT)
		return;
	objects_refresh();
	objects_loading = true;
	for (size_t i = 0; i < watcher_count; i++)
		watchers[i]();
	objects_loading = false;
	mark_objects_old();
}

/*
 * We hook r_brk, the empty function that the loader calls so that debuggers can
 * stop there. A wrapper of dlopen would change whose search path dlopen uses,
 * and would miss the calls made by the new library's constructors.
 */
bool dlopen_watch(void (*loaded)(void))
{
	static const struct hook breakpoint = { .enter = at_loader_breakpoint,
		                                .entry_only = true };
	static bool hooked;

	if (watcher_count == COUNT_OF(watchers))
		return false;
	watchers[watcher_count++] = loaded;
	objects_refresh();
	mark_objects_old();
	hooked = hooked || hook_empty_function(_r_debug.r_brk, &breakpoint);
	return hooked;
}
