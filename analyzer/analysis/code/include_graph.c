#include "analysis/code/include_graph.h"

#include "base/hash.h"
#include "base/memory.h"

struct include_link {
	const char *path;
	uint32_t next; /* or NONE */
};

struct include_graph include_graph_open(const struct run *run)
{
	struct include_graph graph = { .run = run };
	struct map seen = { 0 };

	FOR_EACH (include, &run->includes) {
		if (include->includer == NONE)
			continue;

		uint64_t from =
			(uintptr_t)run->includes.items[include->includer].path;
		uint64_t pair = hash_combine(hash_combine(0, from),
		                             (uintptr_t)include->path);
		uint32_t fresh = (uint32_t)graph.links.count;
		if (map_get_or_put(&seen, pair, fresh) != fresh)
			continue;
		VECTOR_PUSH(&graph.links,
		            (struct include_link){
				    include->path,
				    map_get(&graph.first_link, from) });
		map_put(&graph.first_link, from, fresh);
	}
	map_release(&seen);
	return graph;
}

static size_t end_of_compile(const struct run *run, size_t first)
{
	const struct include *includes = run->includes.items;
	size_t end = first + 1;

	while (end < run->includes.count && !includes[end].starts_compile &&
	       includes[end].process == includes[first].process)
		end++;
	return end;
}

/* `parsed` gets the first node of each path. */
static void read_compile(struct include_graph *graph, struct map *parsed)
{
	size_t first = graph->next, end = end_of_compile(graph->run, first);
	uint32_t *node_of = ALLOCATE(uint32_t, end - first);

	graph->nodes.count = graph->skipped.count = 0;
	graph->incomplete = true;
	graph->has_lines = false;
	VECTOR_PUSH(&graph->nodes, (struct include_node){ 0 });
	for (size_t id = first; id < end; id++) {
		const struct include *include = &graph->run->includes.items[id];
		uint64_t path = (uintptr_t)include->path;
		uint32_t fresh = (uint32_t)graph->nodes.count;
		uint32_t parent =
			include->includer >= first && include->includer < id
				? node_of[include->includer - first]
				: 0;

		graph->has_lines |= include->line > 0;
		if (include->skipped) {
			uint32_t to = map_get(parsed, path);

			graph->incomplete = false;
			if (to != NONE)
				VECTOR_PUSH(
					&graph->skipped,
					(struct include_edge){ parent, to });
			continue;
		}
		node_of[id - first] = fresh;
		map_get_or_put(parsed, path, fresh);
		VECTOR_PUSH(&graph->nodes,
		            (struct include_node){
				    .include = include,
				    .parent = parent,
				    .end = fresh + 1,
				    .dominator = parent,
				    .total_ns = include_self_ns(include) });
	}
	graph->next = end;
	free(node_of);
}

static void add_up_totals(struct include_graph *graph)
{
	struct include_node *nodes = graph->nodes.items;

	for (size_t id = graph->nodes.count; id-- > 1;) {
		struct include_node *parent = &nodes[nodes[id].parent];

		parent->total_ns =
			measure_add(parent->total_ns, nodes[id].total_ns);
		parent->end = MAX(parent->end, nodes[id].end);
	}
}

/* A header that was parsed only after `from` ended was not included by it. */
static void borrow_edges(struct include_graph *graph, const struct map *parsed)
{
	for (uint32_t from = 1; from < graph->nodes.count; from++) {
		const struct include_node *node = &graph->nodes.items[from];
		uint32_t at = map_get(&graph->first_link,
		                      (uintptr_t)node->include->path);

		for (; at != NONE; at = graph->links.items[at].next) {
			uint32_t to = map_get(
				parsed, (uintptr_t)graph->links.items[at].path);

			if (to < node->end &&
			    graph->nodes.items[to].parent != from)
				VECTOR_PUSH(&graph->skipped,
				            (struct include_edge){ from, to });
		}
	}
}

/* A dominator always comes before the nodes that it dominates. */
static uint32_t common_dominator(const struct include_node *nodes, uint32_t a,
                                 uint32_t b)
{
	while (a != b) {
		if (a > b)
			a = nodes[a].dominator;
		else
			b = nodes[b].dominator;
	}
	return a;
}

static bool follow_edge(struct include_node *nodes, uint32_t from, uint32_t to)
{
	uint32_t before = nodes[to].dominator;

	nodes[to].dominator = common_dominator(nodes, before, from);
	return nodes[to].dominator != before;
}

/* Starts from the include tree, and moves dominators up until all edges fit. */
static void find_dominators(struct include_graph *graph)
{
	struct include_node *nodes = graph->nodes.items;

	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = graph->skipped.count; i-- > 0;)
			changed |=
				follow_edge(nodes, graph->skipped.items[i].from,
			                    graph->skipped.items[i].to);
		for (uint32_t id = 1; id < graph->nodes.count; id++)
			changed |= follow_edge(nodes, nodes[id].parent, id);
	}
}

static void find_savings(struct include_graph *graph)
{
	struct include_node *nodes = graph->nodes.items;

	for (size_t id = graph->nodes.count; id-- > 1;) {
		int64_t *above = &nodes[nodes[id].dominator].saving_ns;

		nodes[id].saving_ns =
			measure_add(nodes[id].saving_ns,
		                    include_self_ns(nodes[id].include));
		*above = measure_add(*above, nodes[id].saving_ns);
	}
	/* Nothing is saved if a file that stays includes the header too. */
	FOR_EACH (edge, &graph->skipped) {
		if (common_dominator(nodes, edge->from, edge->to) != edge->to)
			nodes[edge->to].saving_ns = 0;
	}
}

bool include_graph_next(struct include_graph *graph)
{
	struct map parsed = { 0 };

	if (graph->next == graph->run->includes.count)
		return false;
	read_compile(graph, &parsed);
	add_up_totals(graph);
	if (graph->incomplete)
		borrow_edges(graph, &parsed);
	map_release(&parsed);
	find_dominators(graph);
	find_savings(graph);
	return true;
}

static int64_t parsing_ns(const struct include *include)
{
	return include_self_ns(include) * (ALL_DEFERRED - include->deferred) /
	       ALL_DEFERRED;
}

int64_t include_graph_reach_ns(const struct include_graph *graph,
                               const char *path)
{
	const struct include_node *nodes = graph->nodes.items;
	bool *reached = ALLOCATE(bool, graph->nodes.count);
	int64_t reach_ns = 0;

	for (bool grew = true; grew;) {
		grew = false;
		for (size_t id = 1; id < graph->nodes.count; id++)
			reached[id] |= reached[nodes[id].parent] ||
			               nodes[id].include->path == path;
		for (size_t i = graph->skipped.count; i-- > 0;) {
			struct include_edge edge = graph->skipped.items[i];

			if (reached[edge.from] && !reached[edge.to])
				grew = reached[edge.to] = true;
		}
	}
	for (size_t id = 1; id < graph->nodes.count; id++) {
		if (reached[id])
			reach_ns = measure_add(reach_ns,
			                       parsing_ns(nodes[id].include));
	}
	free(reached);
	return reach_ns;
}

void include_graph_release(struct include_graph *graph)
{
	VECTOR_RELEASE(&graph->nodes);
	VECTOR_RELEASE(&graph->skipped);
	VECTOR_RELEASE(&graph->links);
	map_release(&graph->first_link);
}
