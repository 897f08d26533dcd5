#ifndef PT_MODEL_CHAIN_H
#define PT_MODEL_CHAIN_H

/*
 * A chain is the images that replaced one another by exec. These walk it, so
 * call them once a chain, not once an image.
 */

#include "model/run.h"

static inline const struct process *chain_head(const struct run *run,
                                               const struct process *image)
{
	while (image->in_place && image->parent != NONE)
		image = run_process(run, image->parent);
	return image;
}

static inline const struct process *chain_tail(const struct run *run,
                                               const struct process *image)
{
	while (image->successor != NONE)
		image = run_process(run, image->successor);
	return image;
}

#endif
