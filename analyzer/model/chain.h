#ifndef PT_MODEL_CHAIN_H
#define PT_MODEL_CHAIN_H

/*
 * An exec chain is the program images that one pid ran, each replacing the
 * last. These functions walk the chain, so calling one for every image in it
 * takes quadratic time.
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
