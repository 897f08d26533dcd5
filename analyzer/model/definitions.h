#ifndef PT_MODEL_DEFINITIONS_H
#define PT_MODEL_DEFINITIONS_H

/*
 * Time spent on templates and functions. Phases that have clang's or gcc's
 * names for this work give the definition's name as their first argument, and
 * may give its FILE:LINE as the second.
 */

#include "base/map.h"
#include "base/pool.h"
#include "base/vector.h"

#include <stdbool.h>

struct run;

enum definition_kind {
	DEFINITION_TEMPLATE,
	DEFINITION_FUNCTION,
	DEFINITION_KINDS,
};

/* The total of the phases of one instantiation or function. */
struct definition {
	const char *stem; /* the name of its group: see add_symbol_stem() */
	const char *name; /* NULL: those of its group that we had no room for */
	const char *place; /* FILE:LINE, or NULL */
	int64_t total_ns;
	int64_t outer_ns; /* the part that is not inside another of its group */
	int64_t self_ns;  /* without the phases inside it */
	uint32_t count;
	uint8_t kind; /* an enum definition_kind */
};

/* A zeroed table is empty. */
struct definitions {
	VECTOR(struct definition) list;
	struct map ids; /* by kind and the text of the name */
};

/* Adds to the entry of the same name. `strings` gets a new entry's text. */
void definitions_add(struct definitions *table, struct pool *strings,
                     struct definition definition);

/* Adds the `chosen` phases, or all if that is NULL. They must be nested. */
void definitions_add_phases(struct definitions *table, struct pool *strings,
                            const struct run *run, const bool *chosen);

void definitions_release(struct definitions *table);

#endif
