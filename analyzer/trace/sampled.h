#ifndef PT_TRACE_SAMPLED_H
#define PT_TRACE_SAMPLED_H

/* Replays the sampler's records. `index` is into the state's vector of each. */

#include "trace/tree.h"

void replay_sampled_process(struct pid_tree *tree, uint32_t index);

/* Adds to the run's samples, whose `process` is an image index for now. */
void replay_sample(struct pid_tree *tree, uint32_t index, int64_t time_ns);

void replay_wait_sample(struct pid_tree *tree, uint32_t index);

#endif
