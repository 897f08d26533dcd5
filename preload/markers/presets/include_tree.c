#include "markers/presets/include_tree.h"

#include "format/include_records.h"
#include "markers/base/record_buffer.h"
#include "markers/fastpath/phase_stack.h"
#include "markers/phases/readings.h"
#include "markers/presets/preset.h"
#include "sys/pages.h"

#include <string.h>

enum {
	MAX_NUMBERS_PER_INCLUDE = 5
};

struct include_path {
	const char *text;
	uint32_t number; /* from 1, or 0 until it is written */
};

struct include_node {
	struct include_node *next;
	struct include_node *includer;
	struct include_path *path;
	uint64_t self_ns;
	uint64_t deferred_ns; /* a part of `self_ns` */
	uint32_t depth;
	uint32_t line;
	bool skipped;
};

static struct {
	struct arena arena;
	struct table paths; /* by hash */
	struct include_node *first, *last, *current, *charged;
	uint64_t charged_since_ns;
	size_t text_size, count;
	struct part *part;
	bool deferring;
} tree;

struct include_node *include_current(void)
{
	return tree.current;
}

struct include_node *include_charged(void)
{
	return tree.charged;
}

void include_charge(struct include_node *node)
{
	if (node == tree.charged)
		return;

	uint64_t now_ns = clock_now();
	if (tree.charged)
		tree.charged->self_ns += now_ns - tree.charged_since_ns;
	if (tree.charged && tree.deferring)
		tree.charged->deferred_ns += now_ns - tree.charged_since_ns;
	tree.charged = node;
	tree.charged_since_ns = now_ns;
}

void includes_begin_deferred(void)
{
	include_charge(MAIN_FILE);
	tree.deferring = true;
}

void includes_start(struct part *part)
{
	tree.part = part;
}

void includes_abandon(const char *reason)
{
	part_fail(tree.part, reason);
}

static struct include_path *intern_path(const char *text)
{
	struct name name = name_of(text, SIZE_MAX);
	struct include_path *path = table_get(&tree.paths, name.hash);

	if (path)
		return path;
	path = arena_alloc(&tree.arena, sizeof *path);
	if (!path || !table_put(&tree.paths, name.hash, path))
		return NULL;
	path->text = arena_copy(&tree.arena, text, name.length);
	tree.text_size += name.length + 1;
	return path->text ? path : NULL;
}

static struct include_node *add_node(const char *path, uint32_t line)
{
	if (tree.count == PT_MAX_INCLUDES)
		includes_abandon("a compile had more than 250,000 #includes");
	if (!part_works(tree.part))
		return NULL;

	struct include_node *node = arena_alloc(&tree.arena, sizeof *node);
	if (!node || !(node->path = intern_path(path))) {
		includes_abandon("it had no memory to spare");
		return NULL;
	}
	node->includer = tree.current;
	node->depth = tree.current ? tree.current->depth + 1 : 0;
	node->line = line;
	*(tree.last ? &tree.last->next : &tree.first) = node;
	tree.count++;
	return tree.last = node;
}

void include_enter(const char *path, uint32_t line)
{
	tree.current = add_node(path, line);
	include_charge(tree.current);
}

void include_leave(void)
{
	if (tree.current)
		tree.current = tree.current->includer;
	include_charge(tree.current);
}

void include_skip(const char *path, uint32_t line)
{
	struct include_node *node = add_node(path, line);

	if (node)
		node->skipped = true;
}

static void add_path(struct record_buffer *buffer, struct include_path *path,
                     struct include_path *latest)
{
	size_t shared = 0;

	buffer_varint(buffer, path->number);
	if (path->number)
		return;
	while (path->text[shared] && path->text[shared] == latest->text[shared])
		shared++;
	buffer_varint(buffer, shared);
	buffer_string(buffer, path->text + shared);
	path->number = latest->number + 1;
	*latest = *path;
}

static void add_nodes(struct record_buffer *buffer)
{
	struct include_path latest = { "", 0 };

	for (struct include_node *node = tree.first; node; node = node->next) {
		buffer_varint(buffer, node->depth * 2 + node->skipped);
		buffer_varint(buffer, node->line);
		if (!node->skipped)
			buffer_varint(buffer, (node->self_ns + 500) / 1000);
		add_path(buffer, node->path, &latest);
	}
}

/* This is smaller than the tree's record, so it fits the same buffer. */
static void write_deferred(struct record_buffer *buffer)
{
	struct pt_deferred record = { 0 };
	size_t position = 0;

	buffer_begin(buffer, PT_DEFERRED, clock_now(), &record, sizeof record);
	for (struct include_node *node = tree.first; node;
	     node = node->next, position++) {
		if (node->deferred_ns < 1000)
			continue;
		buffer_varint(buffer, position);
		buffer_varint(buffer, node->deferred_ns / 1000);
	}
	buffer_flush(buffer);
}

static void write_tree(void)
{
	struct pt_includes record = { 0 };
	struct pages space = pages_map(
		sizeof(struct pt_header) + sizeof record + tree.text_size +
		tree.count * MAX_NUMBERS_PER_INCLUDE * PT_MAX_VARINT_SIZE);
	struct record_buffer buffer = { .data = space.data,
		                        .capacity = space.size };

	if (!space.data) {
		includes_abandon("it had no memory to spare");
		return;
	}
	buffer_begin(&buffer, PT_INCLUDES, clock_now(), &record, sizeof record);
	add_nodes(&buffer);
	if (buffer.size <= PT_MAX_BODY_SIZE)
		buffer_flush(&buffer);
	else
		includes_abandon("a compile's paths took more than 16 MB");
	if (tree.deferring && part_works(tree.part))
		write_deferred(&buffer);
	pages_unmap(&space);
}

bool includes_write(void)
{
	include_charge(MAIN_FILE);
	if (tree.first && part_works(tree.part))
		write_tree();
	return tree.first && part_works(tree.part);
}
