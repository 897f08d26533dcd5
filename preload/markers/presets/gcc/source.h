#ifndef PT_MARKERS_PRESETS_GCC_SOURCE_H
#define PT_MARKERS_PRESETS_GCC_SOURCE_H

/*
 * The parts of the gcc preset that look at C and C++ source. They only read the
 * compiler's memory. GCC's own printers allocate trees and can instantiate
 * templates, which could change the output.
 */

#include "markers/presets/preset.h"

/* locations.c. A location is GCC's location_t. */

/* Call this first. Returns false if the other functions cannot be used. */
bool gcc_locations_start(void);

/* An exported function or variable of the compiler, or NULL. */
void *gcc_export(const char *name);

/* Locations have 64 bits from GCC 15, and 32 before. */
bool gcc_locations_are_wide(void);
uint64_t gcc_location_at(const void *address);

struct source_line gcc_source_line(uint64_t location);

/*
 * The first location of the line map that the parser is in, or 0. In a macro,
 * that is where the macro was used.
 */
uint64_t gcc_parser_location(void);

/* headers.c and templates.c. Each notes what it cannot record. */

void gcc_headers_start(bool is_cxx);
void gcc_headers_finish(void);
void gcc_templates_start(void);

/* names.c */

struct tree;

/* Checks the layout of trees. Call it once, when the built-in types exist. */
bool gcc_names_start(void);

/*
 * Writes the qualified name of a class, function or variable, with its template
 * arguments. Arguments that do not fit become "...".
 */
void gcc_name(const struct tree *entity, char *text, size_t size);

struct source_line gcc_definition(const struct tree *entity);

#endif
