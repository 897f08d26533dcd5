#ifndef PT_MARKERS_ELF_SYMBOLS_H
#define PT_MARKERS_ELF_SYMBOLS_H

/*
 * Searches .dynsym and .symtab of the program and its libraries. `objects` is a
 * glob for a file's base name, PROGRAM_OBJECT for the program, or NULL for all.
 * NULL also covers libphasetrace.so's wrappers of libc functions.
 */

#include <stdbool.h>
#include <stddef.h>

#define PROGRAM_OBJECT ""

struct elf_function;
struct object;

/* Valid during its visit. The address of an IFUNC is that of its resolver. */
struct symbol {
	const char *name;
	void *address;
	const struct elf_function *function;
	struct object *object;
};

/* `pattern` is the index of the matching pattern. Returns false to stop. */
typedef bool symbol_visitor(const struct symbol *symbol, size_t pattern,
                            void *context);

/*
 * Visits the functions that match each name or glob, in one pass per object. A
 * function can be visited twice. The .cold and .warm parts are left out.
 */
void symbols_each(const char *objects, const char *const *patterns,
                  size_t count, symbol_visitor *visit, void *context);

/* While this is on, files stay mapped from one search to the next. */
void symbols_keep_files(bool keep);

/* The first function that matches, or NULL. */
void *symbol_find(const char *objects, const char *pattern);

/* The path of the first loaded object that matches, or NULL. */
const char *object_find(const char *objects);

#endif
