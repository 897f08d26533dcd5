#ifndef PT_CLI_RUN_RECORD_TREE_H
#define PT_CLI_RUN_RECORD_TREE_H

#include "launch/trace_file/recording.h"
#include "model/run.h"

/*
 * Appends to the run that has just ended what its build tree shows, so that the
 * trace gives the same answers when the tree is gone. If that fails, the trace
 * stays as it was.
 */
void record_build_tree(struct recording *recording);

/* The same, for a caller that has loaded and classified that run already. */
void record_tree_of(struct run *run, void *recording);

#endif
