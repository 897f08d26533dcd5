#ifndef PT_TRACE_SAMPLED_H
#define PT_TRACE_SAMPLED_H

/* Replays what the launcher's sampler saw. Each takes an index in the evidence.
 */

#include "trace/tree.h"

void replay_sighting(struct tree *tree, uint32_t index);

/* Adds to the run's samples, with an image for `process`. */
void replay_sample(struct tree *tree, uint32_t index, int64_t time_ns);

#endif
