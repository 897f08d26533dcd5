#ifndef PT_MARKERS_HOOK_HOOKS_H
#define PT_MARKERS_HOOK_HOOKS_H

/* Installs hooks. fastpath/callback.h describes struct hook. */

#include "markers/elf/symbols.h"

#include <stdbool.h>
#include <stdint.h>

#include "markers/fastpath/callback.h"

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

/* Hooks one function that a search found. Returns NULL, or why it cannot. */
const char *hook_symbol(const struct symbol *symbol, const struct hook *row);

/*
 * Makes each call count for a marker, and be a phase called `label` or else by
 * its symbol. Returns NULL, or why not; sets `*unpatched` as in the site.
 */
const char *hook_marker(const struct symbol *symbol, size_t marker,
                        const char *label, const char **unpatched);

/* Hooks a function that has no symbol and only returns, if it can. */
bool hook_empty_function(uintptr_t entry, const struct hook *row);

#endif
