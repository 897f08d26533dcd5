/*
 * Ninja expands a statement's own variables as it reads them, but its rule's
 * variables only when the whole manifest is read. So do we, in two passes.
 */

#include "load/tree/ninja/manifest.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "load/tree/ninja/variables.h"

#include <ctype.h>

enum {
	MAX_INCLUDE_DEPTH = 64,
	MAX_EXPANSION = 256,
	CONSOLE_POOL_DEPTH = 1,
};

struct manifest_parser {
	struct ninja_manifest *manifest;
	manifest_source *source;
	void *source_context;
	struct ninja_variables variables;
	struct map rules; /* a scope, by the file's scope and the name */
	struct map pools; /* by name */
	VECTOR(struct ninja_context) contexts; /* by edge */
	struct buffer value, path, in, out;
	int depth;
	bool in_dyndep; /* its statements add to the edges that we have */
};

uint32_t ninja_manifest_find(const struct ninja_manifest *manifest,
                             const char *path)
{
	return map_get(&manifest->node_index, hash_string(0, path));
}

uint32_t ninja_manifest_node(struct ninja_manifest *manifest, const char *path)
{
	uint32_t fresh = (uint32_t)manifest->nodes.count;
	uint32_t node = map_get_or_put(&manifest->node_index,
	                               hash_string(0, path), fresh);

	if (node == fresh)
		VECTOR_PUSH(
			&manifest->nodes,
			(struct ninja_node){
				pool_intern(&manifest->strings, path), NONE });
	return node;
}

static struct ninja_context in_scope(uint32_t scope)
{
	return (struct ninja_context){ scope, .rule = NONE };
}

static const char *skip_blanks(const char *at)
{
	for (const char *next;; at = next) {
		at += strspn(at, " ");
		next = text_after(at, "$\n") ?: text_after(at, "$\r\n");
		if (!next)
			return at;
	}
}

/* A `$` at the end continues a line, unless the line is a comment. */
static const char *next_line(const char *at)
{
	const char *stops = at[strspn(at, " ")] == '#' ? "\n" : "$\n";

	while (*(at += strcspn(at, stops)) == '$')
		at += text_starts(at, "$\r\n") ? 3 : at[1] ? 2 : 1;
	return *at ? at + 1 : at;
}

/* Returns the name's hash. */
static uint64_t take_name(const char **at)
{
	const char *name = *at;
	size_t length = ninja_name_length(name);

	*at = skip_blanks(name + length);
	return hash_bytes(0, name, length);
}

/* Expands `name = value` in the scope `from`. If that is NONE, it does not. */
static bool read_binding(struct manifest_parser *parser, const char *at,
                         uint32_t from, uint32_t into)
{
	uint64_t name = take_name(&at);

	if (*at != '=')
		return false;
	at = skip_blanks(at + 1);
	buffer_truncate(&parser->value, 0);
	if (from == NONE)
		buffer_add(&parser->value, at, (size_t)(next_line(at) - at));
	else
		ninja_expand(&parser->variables, in_scope(from), at, "",
		             &parser->value);
	ninja_bind(&parser->variables, into, name, buffer_text(&parser->value),
	           parser->value.size);
	return true;
}

/* Binds the indented lines after a statement. Returns their scope, or NONE. */
static uint32_t read_block(struct manifest_parser *parser, const char *line,
                           uint32_t scope, bool expands)
{
	uint32_t block = NONE;

	while (*(line = next_line(line)) == ' ' || *line == '#') {
		const char *at = skip_blanks(line);

		if (*at == '#')
			continue;
		if (block == NONE)
			block = ninja_scope_new(&parser->variables, scope);
		if (!read_binding(parser, at, expands ? scope : NONE, block))
			break;
	}
	return block;
}

static const char *value_of(struct manifest_parser *parser,
                            struct ninja_context context, const char *name)
{
	buffer_truncate(&parser->value, 0);
	ninja_add_variable(&parser->variables, context, name, &parser->value);
	return buffer_text(&parser->value);
}

static void add_pool(struct manifest_parser *parser, uint64_t name,
                     uint32_t depth)
{
	map_put(&parser->pools, name,
	        (uint32_t)parser->manifest->pool_depths.count);
	VECTOR_PUSH(&parser->manifest->pool_depths, depth);
}

/* Returns the next path of a list, or NULL at the list's end. */
static const char *take_path(struct manifest_parser *parser, const char **at,
                             uint32_t scope)
{
	buffer_truncate(&parser->value, 0);
	*at = skip_blanks(ninja_expand(&parser->variables, in_scope(scope), *at,
	                               " :|", &parser->value));
	return parser->value.size == 0
	               ? NULL
	               : path_resolve(&parser->path, NULL, parser->value.data);
}

static bool take_mark(const char **at, const char *mark)
{
	size_t length = strspn(*at, **at == ':' ? ":" : "|@");

	if (length != strlen(mark) || !text_starts(*at, mark))
		return false;
	*at = skip_blanks(*at + length);
	return true;
}

/* Quotes as ninja does, since the command must match to the byte. */
static void add_shell_word(struct buffer *words, const char *path)
{
	bool plain = true;

	for (const char *at = path; *at; at++)
		plain &= isalnum((unsigned char)*at) || strchr("_+-./", *at);
	buffer_add_text(words, words->size > 0 ? " " : "");
	if (plain) {
		buffer_add_text(words, path);
		return;
	}
	buffer_add_char(words, '\'');
	for (; *path; path++)
		buffer_add(words, *path == '\'' ? "'\\''" : path,
		           *path == '\'' ? 4 : 1);
	buffer_add_char(words, '\'');
}

/* `words`, unless NULL, collects them for $out. */
static void read_outputs(struct manifest_parser *parser, const char **at,
                         uint32_t scope, uint32_t edge, struct buffer *words)
{
	struct ninja_manifest *manifest = parser->manifest;

	for (const char *path; (path = take_path(parser, at, scope));) {
		uint32_t node = ninja_manifest_node(manifest, path);

		manifest->nodes.items[node].edge = edge;
		if (manifest->edges.items[edge].output == NONE)
			manifest->edges.items[edge].output = node;
		if (words)
			add_shell_word(words, path);
	}
}

static void read_inputs(struct manifest_parser *parser, const char **at,
                        uint32_t scope, struct ninja_edge *edge)
{
	static const char *const marks[] = { "", "|", "||" };

	for (size_t i = 0; i < COUNT_OF(marks); i++) {
		if (!take_mark(at, marks[i]))
			continue;
		for (const char *path; (path = take_path(parser, at, scope));) {
			VECTOR_PUSH(&edge->inputs,
			            (struct prerequisite){
					    ninja_manifest_node(
						    parser->manifest, path),
					    i == 2 ? PREREQUISITE_ORDER_ONLY
						   : PREREQUISITE_INPUT });
			if (i == 0)
				add_shell_word(&parser->in, path);
		}
	}
}

static uint32_t find_rule(const struct manifest_parser *parser, uint32_t scope,
                          uint64_t name)
{
	uint32_t rule = NONE;

	for (; rule == NONE && scope != NONE;
	     scope = parser->variables.parents.items[scope])
		rule = map_get(&parser->rules, hash_combine(name, scope));
	return rule;
}

static const char *keep(struct manifest_parser *parser, struct buffer *words)
{
	const char *copy = arena_string(&parser->variables.text,
	                                buffer_text(words), words->size);

	buffer_truncate(words, 0);
	return copy;
}

/* The edge of a dyndep file's statement, or NONE. */
static uint32_t take_known_edge(struct manifest_parser *parser, const char **at,
                                uint32_t scope)
{
	const char *path = take_path(parser, at, scope);
	uint32_t node =
		path ? ninja_manifest_find(parser->manifest, path) : NONE;

	return node == NONE ? NONE : parser->manifest->nodes.items[node].edge;
}

static bool read_build(struct manifest_parser *parser, const char *at,
                       uint32_t outer)
{
	struct ninja_manifest *manifest = parser->manifest;
	uint32_t block = read_block(parser, at, outer, true);
	uint32_t scope = block == NONE ? outer : block;
	uint32_t index = parser->in_dyndep ? take_known_edge(parser, &at, scope)
	                                   : (uint32_t)manifest->edges.count;

	if (index == NONE)
		return false;
	if (!parser->in_dyndep)
		VECTOR_PUSH(
			&manifest->edges,
			(struct ninja_edge){ .output = NONE, .pool = NONE });
	read_outputs(parser, &at, scope, index, &parser->out);
	if (take_mark(&at, "|"))
		read_outputs(parser, &at, scope, index, NULL);

	struct ninja_edge *edge = &manifest->edges.items[index];
	if (edge->output == NONE || !take_mark(&at, ":"))
		return false;

	uint64_t rule = take_name(&at);
	read_inputs(parser, &at, scope, edge);
	if (parser->in_dyndep)
		return true;

	struct ninja_context context = { scope, find_rule(parser, outer, rule),
		                         keep(parser, &parser->in),
		                         keep(parser, &parser->out) };
	VECTOR_PUSH(&parser->contexts, context);
	edge->phony = rule == hash_string(0, "phony");
	return edge->phony || context.rule != NONE;
}

static bool read_file(struct manifest_parser *parser, const char *path,
                      uint32_t scope);

/* NOLINTNEXTLINE(misc-no-recursion): MAX_INCLUDE_DEPTH bounds it. */
static bool read_statement(struct manifest_parser *parser, const char *line,
                           uint32_t scope)
{
	const char *at = line;
	uint64_t word = take_name(&at);

	if (word == hash_string(0, "build"))
		return read_build(parser, at, scope);
	if (word == hash_string(0, "rule")) {
		map_put(&parser->rules, hash_combine(take_name(&at), scope),
		        read_block(parser, line, scope, false));
		return true;
	}
	if (word == hash_string(0, "pool")) {
		uint32_t block = read_block(parser, line, scope, true);

		if (block != NONE)
			add_pool(parser, take_name(&at),
			         (uint32_t)strtoul(value_of(parser,
			                                    in_scope(block),
			                                    "depth"),
			                           NULL, 10));
		return block != NONE;
	}

	bool nests = word == hash_string(0, "subninja");
	if (nests || word == hash_string(0, "include"))
		return take_path(parser, &at, scope) &&
		       read_file(parser, parser->value.data,
		                 nests ? ninja_scope_new(&parser->variables,
		                                         scope)
		                       : scope);
	return word == hash_string(0, "default") ||
	       read_binding(parser, line, scope, scope);
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_INCLUDE_DEPTH bounds it. */
static bool read_file(struct manifest_parser *parser, const char *path,
                      uint32_t scope)
{
	struct buffer content = { 0 };
	bool ok = ++parser->depth <= MAX_INCLUDE_DEPTH &&
	          parser->source(parser->source_context, path, &content);

	parser->variables.budget += MAX_EXPANSION * (int64_t)content.size;
	for (const char *line = buffer_text(&content); ok && *line;
	     line = next_line(line)) {
		if (!strchr(" #\r\n", *line))
			ok = read_statement(parser, line, scope) &&
			     parser->variables.budget >= 0;
	}
	parser->depth--;
	buffer_release(&content);
	return ok;
}

/* A path from a variable, without the quotes that $out has in a command. */
static const char *path_of(struct manifest_parser *parser, uint32_t edge,
                           const char *name)
{
	struct ninja_manifest *manifest = parser->manifest;
	struct ninja_context context = parser->contexts.items[edge];

	context.out =
		manifest->nodes.items[manifest->edges.items[edge].output].path;
	return *value_of(parser, context, name)
	               ? pool_intern(&manifest->strings, parser->value.data)
	               : NULL;
}

static void expand_rules(struct manifest_parser *parser)
{
	struct map dyndeps = { 0 };

	parser->in_dyndep = true;
	for (uint32_t i = 0;
	     i < parser->contexts.count && parser->variables.budget >= 0; i++) {
		struct ninja_edge *edge = &parser->manifest->edges.items[i];
		struct ninja_context context = parser->contexts.items[i];

		edge->command =
			hash_string(0, value_of(parser, context, "command"));
		edge->pool = map_get(
			&parser->pools,
			hash_string(0, value_of(parser, context, "pool")));
		edge->logs_deps = *value_of(parser, context, "deps");
		edge->depfile = path_of(parser, i, "depfile");

		/* A dyndep file is missing if the build did not need it. */
		const char *dyndep = path_of(parser, i, "dyndep");
		if (dyndep &&
		    map_get_or_put(&dyndeps, (uintptr_t)dyndep, i) == i)
			read_file(parser, dyndep,
			          ninja_scope_new(&parser->variables, NONE));
	}
	map_release(&dyndeps);
}

bool ninja_manifest_read(struct ninja_manifest *manifest, const char *path,
                         manifest_source *source, void *context)
{
	struct manifest_parser parser = { manifest, source,
		                          .source_context = context };
	uint32_t scope = ninja_scope_new(&parser.variables, NONE);

	add_pool(&parser, hash_string(0, "console"), CONSOLE_POOL_DEPTH);

	bool ok = read_file(&parser, path, scope);
	if (ok) {
		expand_rules(&parser);
		if (*value_of(&parser, in_scope(scope), "builddir"))
			manifest->builddir = pool_intern(&manifest->strings,
			                                 parser.value.data);
		ok = parser.variables.budget >= 0;
	}
	ninja_variables_release(&parser.variables);
	map_release(&parser.rules);
	map_release(&parser.pools);
	VECTOR_RELEASE(&parser.contexts);
	buffer_release(&parser.value);
	buffer_release(&parser.path);
	buffer_release(&parser.in);
	buffer_release(&parser.out);
	return ok;
}

void ninja_manifest_release(struct ninja_manifest *manifest)
{
	FOR_EACH (edge, &manifest->edges)
		VECTOR_RELEASE(&edge->inputs);
	VECTOR_RELEASE(&manifest->nodes);
	VECTOR_RELEASE(&manifest->edges);
	VECTOR_RELEASE(&manifest->pool_depths);
	map_release(&manifest->node_index);
	pool_release(&manifest->strings);
}
