#ifndef PT_MARKERS_HOOK_HOOKS_H
#define PT_MARKERS_HOOK_HOOKS_H

/* Installs hooks. fastpath/callback.h describes struct hook. */

#include "markers/elf/symbols.h"
#include "markers/fastpath/callback.h"

#include <stdbool.h>
#include <stdint.h>

/*
 * Hooks every function that a row matches, in one pass over the loaded objects
 * whose file name matches the glob `objects` (NULL for all). Returns whether
 * each row, of at most 64, hooked something. Best called before the program has
 * threads.
 */
bool hooks_install(const char *objects, const struct hook *rows, size_t count);

/*
 * symbols_each() for a visitor that calls hook_symbol() or hook_marker(). It
 * write-protects the patched code again when the search ends.
 */
void hooks_search(const char *objects, const char *const *patterns,
                  size_t count, symbol_visitor *visit, void *context);

/* Calls `install`, mapping each file and unprotecting its code only once. */
void hooks_batch(void (*install)(void));

/*
 * Hooks one function that a search found. Returns NULL, or why it cannot. Sets
 * `*unpatched` to site->unpatched.
 */
const char *hook_symbol(const struct symbol *symbol, const struct hook *row,
                        const char **unpatched);

/*
 * Hooks a function for a --marker. Its phase is `label`, or else the symbol.
 * Returns NULL, or why it cannot. Sets `*unpatched` to site->unpatched.
 */
const char *hook_marker(const struct symbol *symbol, size_t marker,
                        const char *label, const char **unpatched);

/* Hooks a function that has no symbol and whose body is only `ret`. */
bool hook_empty_function(uintptr_t entry, const struct hook *row);

/*
 * Hooks longjmp and abort, once, so that the phases which they cut short end at
 * that moment and not at the thread's next hook.
 */
void nonlocal_exits_watch(void);

/*
 * Calls `loaded` each time a dlopen has mapped new objects. They may not be
 * relocated yet: `loaded` may search and hook them, but must not call into
 * them. A search of all objects then sees only the new ones. Call this once.
 * Returns false if the loader cannot be hooked.
 */
bool dlopen_watch(void (*loaded)(void));

#endif
