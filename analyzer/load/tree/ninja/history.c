#include "load/tree/ninja/history.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/chain.h"

/* In `edge_by_command`: several edges have the command. */
#define SEVERAL (NONE / 2)

/* A row is: start, end, the output's date, the output, a hash. */
static void add_row(struct ninja_history *history, const char *line,
                    struct buffer *path)
{
	const struct ninja_manifest *manifest = history->manifest;
	int64_t numbers[3];

	for (size_t i = 0; i < COUNT_OF(numbers); i++) {
		size_t digits = strspn(line, "0123456789");

		if (digits == 0 || line[digits] != '\t')
			return;
		numbers[i] = strtoll(line, NULL, 10);
		line += digits + 1;
	}
	buffer_truncate(path, 0);
	buffer_add(path, line, strcspn(line, "\t\n"));

	uint32_t node = ninja_manifest_find(manifest, buffer_text(path));
	uint32_t edge = node == NONE ? NONE : manifest->nodes.items[node].edge;
	if (edge == NONE || manifest->edges.items[edge].output != node)
		return;

	uint64_t command = manifest->edges.items[edge].command;
	uint32_t row = (uint32_t)history->rows.count;
	VECTOR_PUSH(
		&history->rows,
		(struct edge_run){ numbers[0], numbers[2], edge,
	                           map_get(&history->last_of_command, command),
	                           history->last_of_edge[edge] });
	map_put(&history->last_of_command, command, row);
	history->last_of_edge[edge] = row;
}

struct ninja_history ninja_history_new(const struct ninja_manifest *manifest,
                                       const char *log)
{
	struct ninja_history history = {
		.manifest = manifest,
		.version = strtol(text_after(log, "# ninja log v") ?: "", NULL,
		                  10),
		.last_of_edge = ALLOCATE(uint32_t, manifest->edges.count),
	};
	struct buffer path = { 0 };

	for (uint32_t i = 0; i < manifest->edges.count; i++) {
		uint64_t command = manifest->edges.items[i].command;

		history.last_of_edge[i] = NONE;
		if (map_get_or_put(&history.edge_by_command, command, i) != i)
			map_put(&history.edge_by_command, command, SEVERAL);
	}
	while ((log = strchr(log, '\n')))
		add_row(&history, ++log, &path);
	buffer_release(&path);
	return history;
}

/* Ninja runs `/bin/sh -c COMMAND`. */
static const char *command_of(const struct run *run,
                              const struct process *child)
{
	while (child->forked && child->successor != NONE)
		child = run_process(run, child->successor);
	return child->argv[0] && text_equal(child->argv[1], "-c")
	               ? child->argv[2]
	               : NULL;
}

/* A child, or a row of the log, that the other must be found for. */
struct candidate {
	uint64_t command;
	int64_t start;
	int64_t end; /* only its order counts */
	uint32_t index;
};

typedef VECTOR(struct candidate) candidates;

static int by_end(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return COMPARE(a->end, b->end);
}

static int by_start(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return COMPARE(a->command, b->command) ?: COMPARE(a->start, b->start) ?: by_end(a, b);
}

/*
 * Pairs the rows and the children of each command in order of start. The log
 * counts whole milliseconds, so the order of the ends breaks a tie.
 */
static void pair_up(const struct ninja_history *history, candidates *rows,
                    candidates *waiting, ninja_children *children)
{
	VECTOR_SORT(rows, by_start);
	VECTOR_SORT(waiting, by_start);
	for (size_t first = 0, end; first < rows->count; first = end) {
		const struct candidate *row = &rows->items[first];

		for (end = first; end < rows->count &&
		                  rows->items[end].command == row->command &&
		                  rows->items[end].start == row->start;)
			end++;
		qsort(waiting->items + first, end - first, sizeof *row, by_end);
		for (size_t i = first; i < end; i++)
			children->items[waiting->items[i].index].edge =
				history->rows.items[rows->items[i].index].edge;
	}
}

/* Returns the latest row with the command, or NONE. */
static uint32_t take_row(struct ninja_history *history, uint64_t command)
{
	uint32_t index = map_get(&history->last_of_command, command);

	if (index != NONE) {
		const struct edge_run *row = &history->rows.items[index];

		map_put(&history->last_of_command, command, row->same_command);
		history->last_of_edge[row->edge] = row->same_edge;
	}
	return index;
}

ninja_children ninja_history_take(struct ninja_history *history,
                                  const struct run *run,
                                  const struct process *ninja)
{
	ninja_children children = { 0 };
	candidates rows = { 0 }, waiting = { 0 };

	FOR_EACH_CHILD (child, run, ninja) {
		const struct process *tail = chain_tail(run, child);
		uint64_t command = hash_string(0, command_of(run, child));
		uint32_t edge = map_get(&history->edge_by_command, command);
		bool logged = tail->exit_code <= 0 && !tail->signal &&
		              !tail->unfinished;
		uint32_t row = logged ? take_row(history, command) : NONE;

		if (edge == SEVERAL && row != NONE) {
			VECTOR_PUSH(&rows,
			            (struct candidate){
					    command,
					    history->rows.items[row].start_ms,
					    row, row });
			VECTOR_PUSH(
				&waiting,
				(struct candidate){ command, child->start_ns,
			                            tail->end_ns,
			                            (uint32_t)children.count });
		}
		VECTOR_PUSH(&children,
		            (struct ninja_child){
				    child, edge == SEVERAL ? NONE : edge });
	}
	pair_up(history, &rows, &waiting, &children);
	VECTOR_RELEASE(&rows);
	VECTOR_RELEASE(&waiting);
	return children;
}

void ninja_history_release(struct ninja_history *history)
{
	VECTOR_RELEASE(&history->rows);
	map_release(&history->edge_by_command);
	map_release(&history->last_of_command);
	free(history->last_of_edge);
}
