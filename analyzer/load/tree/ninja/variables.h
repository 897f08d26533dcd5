#ifndef PT_LOAD_TREE_NINJA_VARIABLES_H
#define PT_LOAD_TREE_NINJA_VARIABLES_H

/* The variables of a ninja manifest, and the expansion of `$`. */

#include "base/arena.h"
#include "base/buffer.h"
#include "base/map.h"
#include "base/vector.h"

#include <stdbool.h>

/* A zeroed one has no scope. */
struct ninja_variables {
	VECTOR(uint32_t) parents; /* by scope; NONE for the outermost */
	VECTOR(const char *) values;
	struct map index; /* by scope and name */
	struct arena text;
	/* Bytes that expansion may still produce. Below 0, it has failed. */
	int64_t budget;
};

/* Where a name is looked up. Only a build statement has the last three. */
struct ninja_context {
	uint32_t scope;
	uint32_t rule; /* a scope of unexpanded values, or NONE */
	const char *in;
	const char *out;
};

uint32_t ninja_scope_new(struct ninja_variables *variables, uint32_t parent);

/* `name` is a hash_bytes() from 0. The value is copied. */
void ninja_bind(struct ninja_variables *variables, uint32_t scope,
                uint64_t name, const char *value, size_t length);

/* Appends the value of a variable. */
void ninja_add_variable(struct ninja_variables *variables,
                        struct ninja_context context, const char *name,
                        struct buffer *into);

/*
 * Appends the expansion of `text`, up to the end of its line or an unescaped
 * character of `stops`. Returns where it stopped.
 */
const char *ninja_expand(struct ninja_variables *variables,
                         struct ninja_context context, const char *text,
                         const char *stops, struct buffer *into);

/* The length of the name that `text` starts with. */
size_t ninja_name_length(const char *text);

void ninja_variables_release(struct ninja_variables *variables);

#endif
