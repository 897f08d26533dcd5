#ifndef PT_ANALYSIS_CODE_INCLUDE_GRAPH_H
#define PT_ANALYSIS_CODE_INCLUDE_GRAPH_H

/*
 * The include graph of one compile at a time. The first #include of a header is
 * billed for it, but every other one would pull it in just as well. So removing
 * an #include saves only the headers that it dominates in this graph.
 */

#include "model/run.h"

/* A header that the compile parsed, or its main file. */
struct include_node {
	const struct include *include; /* NULL for the main file */
	uint32_t parent;               /* the node that had it parsed */
	uint32_t end; /* the nodes inside it come before this */
	uint32_t dominator;
	int64_t total_ns;  /* with the nodes inside it */
	int64_t saving_ns; /* if its #include were removed */
};

/* An #include of a header that was parsed already. */
struct include_edge {
	uint32_t from;
	uint32_t to;
};

struct include_graph {
	/* In the preprocessor's order, from the main file. */
	VECTOR(struct include_node) nodes;
	VECTOR(struct include_edge) skipped;
	/*
	 * The compile did not record its skipped includes, so we took the ones
	 * that other compiles show. Some may be missing.
	 */
	bool incomplete;
	bool has_lines; /* the compile recorded where its includes are */

	const struct run *run;
	size_t next; /* the first include of the next compile */
	/* What each header included in any compile: lists, by path. */
	struct map first_link;
	VECTOR(struct include_link) links;
};

/* Release the result with include_graph_release(). */
struct include_graph include_graph_open(const struct run *run);

/* Moves to the next compile. Returns false after the last. */
bool include_graph_next(struct include_graph *graph);

/*
 * The time to parse a header and all that it needs, whoever was billed for it.
 * It leaves out deferred templates, which a precompiled header does not hold.
 */
int64_t include_graph_reach_ns(const struct include_graph *graph,
                               const char *path);

void include_graph_release(struct include_graph *graph);

#endif
