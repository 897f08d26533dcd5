#ifndef PT_TRACE_TREE_H
#define PT_TRACE_TREE_H

/*
 * The lives and their images as they stand at one moment of the replay. All are
 * named by index, since adding one moves the others.
 */

#include "trace/state.h"

struct tree {
	struct evidence *evidence;
	uint32_t launcher_space;
	struct map spaces;     /* by host and inode */
	struct map living;     /* lives, by space and pid */
	struct map shells;     /* lives begun by system and popen */
	struct map parentless; /* lists of lives, by their parent's pid */
};

/* A number for a pid namespace. `host` is interned. */
uint32_t tree_space(struct tree *tree, const char *host, uint64_t inode);

/* The life that last had the pid, unless it was reaped; or NONE. */
uint32_t tree_life_with(const struct tree *tree, uint32_t space, uint32_t pid);

/* The same, but NONE also if it had exited by then. */
uint32_t tree_running(const struct tree *tree, uint32_t space, uint32_t pid,
                      int64_t time_ns);

/* NONE takes the pid away. */
void tree_give_pid(struct tree *tree, uint32_t space, uint32_t pid,
                   uint32_t life);

/* Puts the life in the tree, under an image or under NONE. */
void tree_set_parent(struct tree *tree, uint32_t life, uint32_t image);

/* A life that no spawn tells of, under whatever runs as `parent_pid`. */
uint32_t tree_add_life(struct tree *tree, int64_t start_ns, uint32_t space,
                       uint32_t parent_pid);

/* Makes the image the life's last, after those that it has. */
void tree_append(struct tree *tree, uint32_t life, uint32_t image);

/* Makes the image the life's last, instead of the one that is. */
void tree_supersede(struct tree *tree, uint32_t life, uint32_t image);

/* The life's last image. If it has none, one is made from what its SPAWN says.
 */
uint32_t tree_image_of(struct tree *tree, uint32_t life);

#endif
