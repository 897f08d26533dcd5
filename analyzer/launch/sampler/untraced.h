#ifndef PT_LAUNCH_SAMPLER_UNTRACED_H
#define PT_LAUNCH_SAMPLER_UNTRACED_H

/* Describes, from outside, the images that do not describe themselves. */

#include "launch/sampler/start_index.h"
#include "launch/sampler/tracked.h"

struct sightings {
	struct proc *proc;
	struct roll roll;
	bool roll_is_current; /* clear it for each round */
	struct buffer *records;
	uint64_t author;
};

/* Moves an UNEXAMINED or AWAITED image on, if it can yet. */
void sighting_advance(struct sightings *sightings, struct watched *process,
                      int64_t now_ns);

/* Settles an AWAITED image that has ended, or that we stop following. */
void sighting_conclude(struct sightings *sightings, struct watched *process);

#endif
