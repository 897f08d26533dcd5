#ifndef PT_MODEL_NESTING_H
#define PT_MODEL_NESTING_H

/*
 * Which phases lie in which. One with a thread and a start is placed by its
 * times; of two with the same times, the later in the list is the outer one, as
 * phases are written when they end. Any other stays where its reader put it.
 */

#include "model/run.h"

/*
 * Derives `parent`, `recursive`, `self_ns` and `gc_ns`, and joins the pauses of
 * a process that overlap: they are one collection on several cores. It keeps
 * what a reader knew, and the order of the phases. Call it on each file's run
 * before a merge: what has no process is taken to come from one program.
 */
void phases_nest(struct run *run);

/* The same after a merge. It leaves alone whatever has no process. */
void phases_nest_merged(struct run *run);

static inline bool phase_is_timed(const struct phase *phase)
{
	return known(phase->start_ns) && known(phase->wall_ns) &&
	       !phase->summed && !phase->overlaps;
}

static inline int64_t phase_end_ns(const struct phase *phase)
{
	return phase->start_ns + phase->wall_ns;
}

/*
 * Two sources can each describe one thread of a process. Gives, for each
 * thread, the first with the same process and tid. Release the result with
 * free().
 */
uint32_t *threads_identify(const struct run *run);

/*
 * `groups` gives each phase a number below `count`, or NONE. Tells for each
 * whether it lies, at any depth, in another of its group. Release the result
 * with free().
 */
bool *phases_inside_own_group(const struct run *run, const uint32_t *groups,
                              size_t count);

#endif
