#ifndef PT_LOAD_TREE_NINJA_MANIFEST_H
#define PT_LOAD_TREE_NINJA_MANIFEST_H

/*
 * Reads build.ninja, with the files that it includes and its dyndep files. We
 * do not ask `ninja -t`: it shows no pools, and a report must run no program.
 */

#include "base/buffer.h"
#include "base/map.h"
#include "base/pool.h"
#include "base/vector.h"
#include "model/targets.h"

struct ninja_node {
	const char *path;
	uint32_t edge; /* that makes it, or NONE */
};

/* A build statement. */
struct ninja_edge {
	VECTOR(struct prerequisite) inputs; /* each `target` is a node */
	uint32_t output;                    /* the first */
	uint32_t pool;                      /* or NONE */
	uint64_t command;                   /* a hash_string() from 0 */
	const char *depfile;                /* or NULL */
	bool logs_deps;                     /* in .ninja_deps */
	bool phony;
};

/* A zeroed one is empty. */
struct ninja_manifest {
	VECTOR(struct ninja_node) nodes;
	VECTOR(struct ninja_edge) edges;
	VECTOR(uint32_t) pool_depths;
	const char *builddir; /* where the logs are, or NULL */
	struct map node_index;
	struct pool strings;
};

/* Sets `content` to the file that a manifest names, or returns false. */
typedef bool manifest_source(void *context, const char *path,
                             struct buffer *content);

/*
 * Returns false if a file is missing or malformed, if includes nest over 64
 * deep, or if variables expand to over 256 times the files' size. Release the
 * manifest in either case.
 */
bool ninja_manifest_read(struct ninja_manifest *manifest, const char *path,
                         manifest_source *source, void *context);

/* The node of a path in ninja's canonical spelling. Adds it if it is new. */
uint32_t ninja_manifest_node(struct ninja_manifest *manifest, const char *path);

/* The same, but returns NONE if it is new. */
uint32_t ninja_manifest_find(const struct ninja_manifest *manifest,
                             const char *path);

void ninja_manifest_release(struct ninja_manifest *manifest);

#endif
