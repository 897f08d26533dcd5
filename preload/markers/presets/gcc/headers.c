/*
 * Times GCC's headers. The preprocessor's changes of file give the tree, and
 * all the time of C. But cc1plus reads every token before it parses any, so we
 * also look where each declarator is, and who asked for each deferred template.
 */

#include "markers/base/arena.h"
#include "markers/base/table.h"
#include "markers/presets/gcc/source.h"
#include "markers/presets/include_tree.h"
#include "markers/presets/preset.h"
#include "sys/readable.h"

#include <string.h>

/* Of enum lc_reason. */
enum {
	FILE_ENTERED,
	FILE_LEFT,
};

/* Text between two changes of file. It has the locations from `start` on. */
struct stretch {
	struct stretch *previous, *next;
	uint64_t start;
	struct include_node *node;
};

static struct arena arena;
static struct stretch before_text;
static struct stretch *last_stretch = &before_text, *parsed = &before_text;
static bool in_main_file, is_compiling, has_parsed;

/* The #include that libcpp is about to enter or skip. */
static struct {
	bool is_open;
	void *file; /* NULL until it is found */
	uint64_t location;
} directive;

static const char *(*path_of_file)(void *file);
static enum {
	DIRECTIVES_UNCHECKED,
	DIRECTIVES_KNOWN,
	DIRECTIVES_UNKNOWN,
} directives;

/* The arguments of the running linemap_add. */
static unsigned map_reason;
static const char *map_path;

static bool in_precompiled_header;

/* The include that first needed each template. The main file is `&arena`. */
static struct table requesters;
static bool in_deferred_templates;
static uintptr_t outermost_stack;

static void directive_entered(struct call *call)
{
	directive.is_open = true;
	directive.file = NULL;
	directive.location = gcc_location_at(&call->arguments[4]);
}

static void file_found(struct call *call)
{
	if (directive.is_open && call->result)
		directive.file = (void *)*call->result;
}

static void end_directive(void)
{
	directive.is_open = false;
	directive.file = NULL;
}

static bool directive_is_known(void)
{
	return directive.file && directives == DIRECTIVES_KNOWN;
}

static uint32_t directive_line(void)
{
	return directive_is_known() ? gcc_source_line(directive.location).line
	                            : 0;
}

/* If its file had been entered, the directive would have ended then. */
static void directive_left(struct call *call)
{
	const char *path =
		directive_is_known() ? path_of_file(directive.file) : NULL;

	(void)call;
	if (path && *path)
		include_skip(path, directive_line());
	end_directive();
}

/* These functions have no mangled types, so we test them on a first header. */
static void check_directives(const char *path)
{
	if (directives != DIRECTIVES_UNCHECKED || !directive.file)
		return;

	bool known = readable(directive.file, 2 * sizeof(void *)) &&
	             path_of_file(directive.file) == path;
	directives = known ? DIRECTIVES_KNOWN : DIRECTIVES_UNKNOWN;
}

static void begin_stretch(uint64_t start)
{
	struct stretch *stretch = arena_alloc(&arena, sizeof *stretch);

	if (!stretch) {
		includes_abandon("it had no memory to spare");
		return;
	}
	/* A precompiled header replaces all the locations so far. */
	while (last_stretch->previous && last_stretch->start >= start)
		last_stretch = last_stretch->previous;
	*stretch = (struct stretch){ last_stretch, NULL, start,
		                     include_current() };
	last_stretch->next = stretch;
	last_stretch = stretch;
}

static void map_entered(struct call *call)
{
	map_reason = (unsigned)call->arguments[1];
	map_path = call_pointer(call, 3);
}

/* As in GCC's messages, the location before a header's is its #include. */
static void enter_file(uint64_t start)
{
	check_directives(map_path);
	end_directive();
	if (in_main_file)
		include_enter(map_path, gcc_source_line(start - 1).line);
	in_main_file = true;
}

/* The end of the main file gets no map. */
static void map_left(struct call *call)
{
	const void *map = call->result ? (void *)*call->result : NULL;

	if (!map || (map_reason != FILE_ENTERED && map_reason != FILE_LEFT))
		return;

	uint64_t start = gcc_location_at(map);
	if (start == 0) {
		includes_abandon("a compile ran out of source locations");
		return;
	}
	if (map_reason == FILE_LEFT)
		include_leave();
	else if (!in_precompiled_header)
		enter_file(start);
	begin_stretch(start);
}

/* Its time goes to the .gch file, since the header itself is not parsed. */
static void precompiled_header_entered(struct call *call)
{
	check_directives(call_pointer(call, 3));
	include_enter(call_pointer(call, 1), directive_line());
	end_directive();
	in_precompiled_header = true;
}

/* The text that follows belongs to the includer. */
static void precompiled_header_left(struct call *call)
{
	(void)call;
	in_precompiled_header = false;
	include_leave();
	last_stretch->node = include_current();
}

/* The parser mostly moves forward, by a stretch or two. */
static void declarator_entered(struct call *call)
{
	uint64_t location = gcc_parser_location();

	(void)call;
	if (location == 0 || has_parsed)
		return;
	while (parsed->next && parsed->next->start <= location)
		parsed = parsed->next;
	while (parsed->start > location)
		parsed = parsed->previous;
	include_charge(parsed->node);
}

static void parser_left(struct call *call)
{
	(void)call;
	has_parsed = true;
	include_charge(MAIN_FILE);
}

static void template_entered(struct call *call)
{
	uintptr_t template = call->arguments[0];
	uintptr_t stack = (uintptr_t)call->stack_arguments;
	void *requester = table_get(&requesters, template);

	/* Only the outermost calls change the charge. The stack grows down. */
	if (in_deferred_templates && stack >= outermost_stack) {
		outermost_stack = stack;
		include_charge(requester == &arena ? MAIN_FILE : requester);
	} else if (!requester) {
		requester = include_charged();
		table_put(&requesters, template,
		          requester ? requester : &arena);
	}
}

static void deferred_templates_entered(struct call *call)
{
	(void)call;
	includes_begin_deferred();
	in_deferred_templates = true;
	outermost_stack = 0;
}

static void deferred_templates_left(struct call *call)
{
	(void)call;
	in_deferred_templates = false;
	include_charge(MAIN_FILE);
}

static void parser_entered(struct call *call)
{
	(void)call;
	is_compiling = true;
}

enum {
	TREE,
	DIRECTIVES,
};

static struct part parts[] = {
	[TREE] = { .what = "the headers",
	           .hooks = HOOKS({ .pattern = "_Z11linemap_addP9line_maps9lc_"
	                                       "reasonjPKcj",
	                            .enter = map_entered,
	                            .leave = map_left },
	                          { .pattern = "_Z17c_common_read_pchP10cpp_"
	                                       "readerPKciS2_",
	                            .enter = precompiled_header_entered,
	                            .leave = precompiled_header_left },
	                          { .pattern = "_Z12c_parse_filev",
	                            .enter = parser_entered,
	                            .leave = parser_left }) },
	[DIRECTIVES] = { .what = "the #includes that a guard skipped",
	                 .hooks = HOOKS({ .pattern = "_cpp_stack_include",
	                                  .enter = directive_entered,
	                                  .leave = directive_left },
	                                { .pattern = "_cpp_find_file",
	                                  .leave = file_found }) },
};

/* Without this, C++ has no time for headers but that of reading their tokens.
 */
static struct part declarators = {
	.what = "the headers",
	.hooks = HOOKS(
		{ .pattern = "_Z14grokdeclaratorPK13cp_declaratorP21cp_decl_"
	                     "specifier_seq12decl_contextiPP9tree_node",
	          .enter = declarator_entered,
	          .entry_only = true }),
};

static struct part deferred = {
	.what = "the headers' share of the templates at the end of a file",
	.hooks = HOOKS({ .pattern = "_Z16instantiate_declP9tree_nodebb",
	                 .enter = template_entered,
	                 .entry_only = true },
	               { .pattern = "_Z29instantiate_pending_templatesi",
	                 .enter = deferred_templates_entered,
	                 .leave = deferred_templates_left }),
};

void gcc_headers_start(bool is_cxx)
{
	includes_start(&parts[TREE]);
	if (is_cxx && !parts_start(PROGRAM_OBJECT, &declarators, 1))
		return;
	path_of_file = gcc_export("_Z12cpp_get_pathP9_cpp_file");
	if (!path_of_file)
		path_of_file = part_find(&parts[DIRECTIVES], PROGRAM_OBJECT,
		                         "_Z18_cpp_get_file_pathP9_cpp_file");
	if (!parts_start(PROGRAM_OBJECT, parts, COUNT_OF(parts)))
		directives = DIRECTIVES_UNKNOWN;
	if (is_cxx)
		parts_start(PROGRAM_OBJECT, &deferred, 1);
}

/* With -E, the headers are read but not compiled. */
void gcc_headers_finish(void)
{
	if (is_compiling && includes_write() &&
	    directives == DIRECTIVES_UNKNOWN)
		part_fail(&parts[DIRECTIVES], unknown_version);
}
