#include "analysis/code/headers.h"

#include "analysis/code/include_graph.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

/* What we keep about a header while we add up the compiles. */
struct header_state {
	int64_t compile; /* the latest that parsed it, from 1 */
	uint32_t end;    /* of its latest outermost node in that compile */
	bool foreign;
};

struct header_counter {
	struct headers headers;
	VECTOR(struct header_state) states; /* like headers.list */
	struct map header_ids;
	struct map chain_ids;
	struct map line_ids;
};

/* Whether the header belongs to the system, a compiler or a package manager. */
static bool is_foreign(const char *path)
{
	static const char *const starts[] = {
		"/usr/include/",   "/usr/lib",    "/usr/local/include/",
		"/usr/local/lib/", "/nix/store/",
	};
	static const char *const parts[] = {
		"/include/c++/", "/lib/gcc/", "/lib/clang/",
		"/sysroot/",     "/.conan",   "/vcpkg_installed/",
	};

	for (size_t i = 0; i < COUNT_OF(starts); i++) {
		if (text_starts(path, starts[i]))
			return true;
	}
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		if (strstr(path, parts[i]))
			return true;
	}
	return false;
}

static uint32_t header_id(struct header_counter *counter, const char *path)
{
	uint32_t fresh = (uint32_t)counter->states.count;
	uint32_t id =
		map_get_or_put(&counter->header_ids, (uintptr_t)path, fresh);

	if (id == fresh) {
		struct header_total *header =
			VECTOR_PUSH(&counter->headers.list,
		                    (struct header_total){ .path = path });

		for (size_t i = 0; i < MAX_CHAINS; i++)
			header->chains[i] = NONE;
		VECTOR_PUSH(
			&counter->states,
			(struct header_state){ .foreign = is_foreign(path) });
	}
	return id;
}

static void count_header(struct header_counter *counter,
                         const struct include_node *node, uint32_t position)
{
	uint32_t id = header_id(counter, node->include->path);
	struct header_total *header = &counter->headers.list.items[id];
	struct header_state *state = &counter->states.items[id];

	if (state->compile != counter->headers.compiles) {
		state->compile = counter->headers.compiles;
		state->end = 0;
		header->count++;
	}
	header->self_ns =
		measure_add(header->self_ns, include_self_ns(node->include));
	/* A header may include itself. */
	if (position >= state->end) {
		header->total_ns =
			measure_add(header->total_ns, node->total_ns);
		state->end = node->end;
	}
}

static uint32_t count_chain(struct header_counter *counter,
                            const struct include_node *node, uint32_t outer)
{
	const char *path = node->include->path;
	uint32_t fresh = (uint32_t)counter->headers.chains.count;
	uint32_t id = map_get_or_put(
		&counter->chain_ids,
		hash_combine(hash_combine(0, outer), (uintptr_t)path), fresh);

	if (id == fresh)
		VECTOR_PUSH(
			&counter->headers.chains,
			(struct include_chain){ .path = path, .outer = outer });

	struct include_chain *chain = &counter->headers.chains.items[id];
	chain->count++;
	chain->total_ns = measure_add(chain->total_ns, node->total_ns);
	return id;
}

static bool is_own(struct header_counter *counter,
                   const struct include_node *node)
{
	if (!node->include)
		return true;

	uint32_t id = header_id(counter, node->include->path);
	return !counter->states.items[id].foreign;
}

static void mark_direct(struct header_counter *counter,
                        const struct include_node *node)
{
	uint32_t id = header_id(counter, node->include->path);

	counter->headers.list.items[id].direct = true;
}

static void count_line(struct header_counter *counter,
                       const struct include_graph *graph,
                       const struct include_node *node)
{
	const struct include *include = node->include;
	const struct include *outer = graph->nodes.items[node->parent].include;
	const struct process *process =
		run_process(graph->run, include->process);
	const char *includer = outer     ? outer->path
	                       : process ? process->unit
	                                 : include->unit;
	uint64_t key = hash_combine(hash_combine(0, (uintptr_t)includer),
	                            (uintptr_t)include->path);
	uint32_t fresh = (uint32_t)counter->headers.lines.count;
	uint32_t id = map_get_or_put(&counter->line_ids, key, fresh);

	if (id == fresh)
		VECTOR_PUSH(&counter->headers.lines,
		            (struct include_line){ .includer = includer,
		                                   .path = include->path });

	struct include_line *line = &counter->headers.lines.items[id];
	line->line = line->line ?: include->line;
	line->upper_bound |= graph->incomplete;
	line->count++;
	line->total_ns = measure_add(line->total_ns, node->total_ns);
	line->saving_ns = measure_add(line->saving_ns, node->saving_ns);
}

static void count_compile(struct header_counter *counter,
                          const struct include_graph *graph)
{
	const struct include_node *nodes = graph->nodes.items;
	uint32_t *chains = ALLOCATE(uint32_t, graph->nodes.count);

	counter->headers.compiles++;
	chains[0] = NONE;
	for (uint32_t id = 1; id < graph->nodes.count; id++) {
		const struct include_node *node = &nodes[id];

		count_header(counter, node, id);
		chains[id] = count_chain(counter, node, chains[node->parent]);
		if (is_own(counter, &nodes[node->parent])) {
			mark_direct(counter, node);
			/* What -include or the compiler brings has no line. */
			if (node->include->line > 0 || !graph->has_lines)
				count_line(counter, graph, node);
		}
	}
	FOR_EACH (edge, &graph->skipped) {
		if (is_own(counter, &nodes[edge->from]))
			mark_direct(counter, &nodes[edge->to]);
	}
	free(chains);
}

static bool is_commoner(const struct include_chain *a,
                        const struct include_chain *b)
{
	return a->count != b->count ? a->count > b->count
	                            : a->total_ns > b->total_ns;
}

static void choose_chains(struct header_counter *counter)
{
	const struct include_chain *chains = counter->headers.chains.items;

	for (uint32_t id = 0; id < counter->headers.chains.count; id++) {
		uint32_t header = header_id(counter, chains[id].path);
		uint32_t *best = counter->headers.list.items[header].chains;
		uint32_t carried = id;

		for (size_t i = 0; i < MAX_CHAINS && carried != NONE; i++) {
			uint32_t held = best[i];

			if (held == NONE ||
			    is_commoner(&chains[carried], &chains[held])) {
				best[i] = carried;
				carried = held;
			}
		}
	}
}

static int compare_headers(const void *left, const void *right)
{
	const struct header_total *a = left, *b = right;

	return COMPARE(b->total_ns, a->total_ns) ?: strcmp(a->path, b->path);
}

static int compare_lines(const void *left, const void *right)
{
	const struct include_line *a = left, *b = right;

	if (a->saving_ns != b->saving_ns)
		return COMPARE(b->saving_ns, a->saving_ns);
	if (a->total_ns != b->total_ns)
		return COMPARE(b->total_ns, a->total_ns);
	return strcmp(a->path, b->path)
	               ?: strcmp(a->includer ?: "", b->includer ?: "");
}

struct headers headers_of(const struct run *run)
{
	struct header_counter counter = { 0 };
	struct include_graph graph = include_graph_open(run);

	while (include_graph_next(&graph))
		count_compile(&counter, &graph);
	include_graph_release(&graph);
	choose_chains(&counter);
	VECTOR_SORT(&counter.headers.list, compare_headers);
	VECTOR_SORT(&counter.headers.lines, compare_lines);

	VECTOR_RELEASE(&counter.states);
	map_release(&counter.header_ids);
	map_release(&counter.chain_ids);
	map_release(&counter.line_ids);
	return counter.headers;
}

int64_t header_reach_ns(const struct run *run, const char *path)
{
	struct include_graph graph = include_graph_open(run);
	int64_t reach_ns = 0;

	while (include_graph_next(&graph))
		reach_ns = measure_add(reach_ns,
		                       include_graph_reach_ns(&graph, path));
	include_graph_release(&graph);
	return reach_ns;
}

const char *header_name(const struct run *run, const char *path)
{
	return path ? path_below(path, run->cwd) ?: path : NULL;
}

void add_include_place(struct buffer *into, const struct run *run,
                       const struct include_line *line)
{
	buffer_add_text(into, header_name(run, line->includer) ?: "a source");
	if (line->line > 0)
		buffer_format(into, ":%u", line->line);
}

void headers_release(struct headers *headers)
{
	VECTOR_RELEASE(&headers->list);
	VECTOR_RELEASE(&headers->lines);
	VECTOR_RELEASE(&headers->chains);
}
