#include "load/tree/ninja/variables.h"

#include "base/hash.h"

#include <ctype.h>

enum {
	/* A rule's variables may name each other, but not in a circle. */
	MAX_RULE_NESTING = 16,
};

struct expansion {
	struct ninja_variables *variables;
	struct ninja_context context;
	struct buffer *into;
	int depth;
};

uint32_t ninja_scope_new(struct ninja_variables *variables, uint32_t parent)
{
	VECTOR_PUSH(&variables->parents, parent);
	return (uint32_t)variables->parents.count - 1;
}

void ninja_bind(struct ninja_variables *variables, uint32_t scope,
                uint64_t name, const char *value, size_t length)
{
	map_put(&variables->index, hash_combine(name, scope),
	        (uint32_t)variables->values.count);
	VECTOR_PUSH(&variables->values,
	            arena_string(&variables->text, value, length));
}

static const char *value_in(const struct ninja_variables *variables,
                            uint32_t scope, uint64_t name)
{
	uint32_t index = map_get(&variables->index, hash_combine(name, scope));

	return index == NONE ? NULL : variables->values.items[index];
}

static void add(struct expansion expansion, const char *text, size_t length)
{
	expansion.variables->budget -= (int64_t)length + 1;
	if (expansion.variables->budget >= 0)
		buffer_add(expansion.into, text, length);
}

static const char *expand(struct expansion expansion, const char *text,
                          const char *stops);

/* A rule's value comes after the innermost scope, and before the others. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_RULE_NESTING bounds it. */
static void add_variable(struct expansion expansion, const char *name,
                         size_t length)
{
	struct ninja_variables *variables = expansion.variables;
	struct ninja_context context = expansion.context;
	uint64_t key = hash_bytes(0, name, length);
	const char *value = value_in(variables, context.scope, key);

	if (context.in && length == 2 && !memcmp(name, "in", length))
		value = context.in;
	if (context.out && length == 3 && !memcmp(name, "out", length))
		value = context.out;

	const char *unexpanded =
		value ? NULL : value_in(variables, context.rule, key);
	if (unexpanded && ++expansion.depth > MAX_RULE_NESTING) {
		variables->budget = -1;
	} else if (unexpanded) {
		expand(expansion, unexpanded, "");
	} else {
		for (uint32_t scope = variables->parents.items[context.scope];
		     !value && scope != NONE;
		     scope = variables->parents.items[scope])
			value = value_in(variables, scope, key);
		add(expansion, value ?: "", value ? strlen(value) : 0);
	}
}

static size_t name_length(const char *text, bool with_dots)
{
	size_t length = 0;

	while (isalnum((unsigned char)text[length]) || text[length] == '_' ||
	       text[length] == '-' || (with_dots && text[length] == '.'))
		length++;
	return length;
}

size_t ninja_name_length(const char *text)
{
	return name_length(text, true);
}

/* Expands what follows a `$`, and returns its end. */
/* NOLINTNEXTLINE(misc-no-recursion): MAX_RULE_NESTING bounds it. */
static const char *expand_escape(struct expansion expansion, const char *at)
{
	bool braced = *at == '{';
	size_t length = name_length(at + braced, braced);

	if (length > 0 && (!braced || at[length + 1] == '}')) {
		add_variable(expansion, at + braced, length);
		return at + length + (braced ? 2 : 0);
	}
	at += at[0] == '\r' && at[1] == '\n';
	if (*at == '\n')
		return at + 1 + strspn(at + 1, " ");
	if (!*at || !strchr("$ :^", *at)) {
		expansion.variables->budget = -1;
		return at;
	}
	add(expansion, *at == '^' ? "\n" : at, 1);
	return at + 1;
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_RULE_NESTING bounds it. */
static const char *expand(struct expansion expansion, const char *text,
                          const char *stops)
{
	char ends[8] = "$\r\n";

	strncat(ends, stops, sizeof ends - sizeof "$\r\n");
	while (expansion.variables->budget >= 0) {
		size_t length = strcspn(text, ends);

		add(expansion, text, length);
		text += length;
		if (*text != '$')
			break;
		text = expand_escape(expansion, text + 1);
	}
	return text;
}

void ninja_add_variable(struct ninja_variables *variables,
                        struct ninja_context context, const char *name,
                        struct buffer *into)
{
	add_variable((struct expansion){ variables, context, into, 0 }, name,
	             strlen(name));
}

const char *ninja_expand(struct ninja_variables *variables,
                         struct ninja_context context, const char *text,
                         const char *stops, struct buffer *into)
{
	return expand((struct expansion){ variables, context, into, 0 }, text,
	              stops);
}

void ninja_variables_release(struct ninja_variables *variables)
{
	VECTOR_RELEASE(&variables->parents);
	VECTOR_RELEASE(&variables->values);
	map_release(&variables->index);
	arena_release(&variables->text);
}
