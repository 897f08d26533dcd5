#ifndef PT_MARKERS_PRESETS_INCLUDE_TREE_H
#define PT_MARKERS_PRESETS_INCLUDE_TREE_H

/*
 * The #includes of this process's compile, and the time in each. One thread
 * builds the tree. Time goes to one include at a time, the charged one.
 */

#include "markers/presets/parts.h"

#include <stdbool.h>
#include <stdint.h>

struct include_node;

/* Stands for the main file, whose time is not recorded. */
#define MAIN_FILE ((struct include_node *)0)

/* The file that the preprocessor is reading. */
struct include_node *include_current(void);

/* These two also charge the new current file. `line` is 0 if unknown. */
void include_enter(const char *path, uint32_t line);
void include_leave(void);

/* An #include in the current file that a guard or #pragma once skipped. */
void include_skip(const char *path, uint32_t line);

void include_charge(struct include_node *node);
struct include_node *include_charged(void);

/* Call this first. The tree is kept only while `part` works. */
void includes_start(struct part *part);

/* Time that is charged from now on is for deferred templates. */
void includes_begin_deferred(void);

/* Gives up the tree, since it would be wrong, and makes its part fail. */
void includes_abandon(const char *reason);

/* Writes the tree to the trace. False if it wrote none. */
bool includes_write(void);

#endif
