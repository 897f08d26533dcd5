#ifndef PT_TRACE_TREE_H
#define PT_TRACE_TREE_H

/*
 * The process tree at one moment of the replay. Lifetimes and images are passed
 * by index, because adding one can move the others in memory.
 */

#include "trace/state.h"

struct pid_tree {
	struct trace_state *state;
	uint32_t launcher_pidns;
	struct map pidns_ids;  /* by host and inode */
	struct map by_pid;     /* lifetimes, by namespace and pid */
	struct map shells;     /* lifetimes begun by system and popen */
	struct map parentless; /* lists of lifetimes, by parent pid */
};

/* A number for a pid namespace. `host` is interned. */
uint32_t tree_pidns(struct pid_tree *tree, const char *host, uint64_t inode);

/* The lifetime that last had the pid. NONE if it was reaped or is unknown. */
uint32_t tree_find_pid(const struct pid_tree *tree, uint32_t pidns,
                       uint32_t pid);

/* The same, but NONE also if it had exited by then. */
uint32_t tree_running(const struct pid_tree *tree, uint32_t pidns, uint32_t pid,
                      int64_t time_ns);

/* NONE takes the pid away. */
void tree_give_pid(struct pid_tree *tree, uint32_t pidns, uint32_t pid,
                   uint32_t lifetime);

/* Puts the lifetime in the tree, under `image` or, with NONE, as a root. */
void tree_set_parent(struct pid_tree *tree, uint32_t lifetime, uint32_t image);

/* Adds a lifetime that has no SPAWN, under the process with `parent_pid`. */
uint32_t tree_add_lifetime(struct pid_tree *tree, int64_t start_ns,
                           uint32_t pidns, uint32_t parent_pid);

/* Appends the image to the lifetime, as after an exec. */
void tree_append(struct pid_tree *tree, uint32_t lifetime, uint32_t image);

/* Replaces the lifetime's last image by this one. */
void tree_supersede(struct pid_tree *tree, uint32_t lifetime, uint32_t image);

/* The lifetime's last image. Makes one from its SPAWN if it has none. */
uint32_t tree_image_of(struct pid_tree *tree, uint32_t lifetime);

#endif
