#ifndef PT_LOAD_TREE_NINJA_HISTORY_H
#define PT_LOAD_TREE_NINJA_HISTORY_H

/*
 * Tells which edge each of ninja's children ran. The command nearly always
 * shows it. Edges with the same command are told apart by .ninja_log.
 */

#include "load/tree/ninja/manifest.h"
#include "model/run.h"

/* A row of the log: one successful run of an edge. */
struct edge_run {
	int64_t start_ms;
	int64_t modified_ns; /* of its output, as ninja will compare it */
	uint32_t edge;
	uint32_t same_command; /* the row before with this command, or NONE */
	uint32_t same_edge;    /* likewise */
};

struct ninja_history {
	const struct ninja_manifest *manifest;
	long version; /* of the log, or 0 */
	VECTOR(struct edge_run) rows;
	struct map edge_by_command;
	/* By edge, and by command: the last row that no child has taken. */
	uint32_t *last_of_edge;
	struct map last_of_command;
};

struct ninja_child {
	const struct process *process;
	uint32_t edge; /* or NONE */
};

typedef VECTOR(struct ninja_child) ninja_children;

/* `log` is the text of .ninja_log, which may be empty. */
struct ninja_history ninja_history_new(const struct ninja_manifest *manifest,
                                       const char *log);

/*
 * Lists the children of one ninja with their edges, and takes their rows out of
 * the history. So call it for the latest ninja first. Release the result with
 * VECTOR_RELEASE().
 */
ninja_children ninja_history_take(struct ninja_history *history,
                                  const struct run *run,
                                  const struct process *ninja);

void ninja_history_release(struct ninja_history *history);

#endif
