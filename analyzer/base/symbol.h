#ifndef PT_BASE_SYMBOL_H
#define PT_BASE_SYMBOL_H

/*
 * Readable C++ and Rust names, as compilers and demanglers print them. Any text
 * is accepted, balanced or not.
 */

#include "base/buffer.h"

#include <stdbool.h>

/*
 * Appends the qualified name alone: no template arguments, parameters, return
 * type, ABI tags or versioning namespaces. `void
 * std::__1::vector<int>::clear()` gives `std::vector::clear`.
 */
void add_symbol_stem(struct buffer *into, const char *name);

/*
 * Appends the name, with "..." for the contents of every bracket that is inside
 * `depth` others. At depth 0, `map<int, int>::at(int)` is `map<...>::at(...)`.
 * With `first_only`, the other brackets keep only their first argument.
 */
void add_symbol_to_depth(struct buffer *into, const char *name, int depth,
                         bool first_only);

/* Whether the text looks like such a name, and not like a path or command. */
bool is_symbol(const char *text);

#endif
