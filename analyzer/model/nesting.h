#ifndef PT_MODEL_NESTING_H
#define PT_MODEL_NESTING_H

/*
 * Works out which phase is inside which. A phase that has a thread and a start
 * time is placed by its times. If two have the same times, the later in the
 * list is the outer, because phases are written when they end. Any other phase
 * keeps the parent that its reader gave it.
 *
 * Two phases may cross, as a header and a declaration do from clang 19. Neither
 * is then the other's parent, and both keep their wall time. The time that they
 * share is self time of the later one only, so self times still add up.
 */

#include "model/run.h"

/*
 * Fills in `parent`, `recursive`, `self_ns` and `gc_ns` where the reader did
 * not, and joins overlapping GC pauses, which are one collection on several
 * cores. It does not reorder the phases. Call it on each file's run before
 * merging, since it assumes that all phases without a process come from one
 * program.
 */
void phases_nest(struct run *run);

/* The same for a merged run. It skips phases that have no process. */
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
 * A trace and a profile can both describe the same thread. Returns, for each
 * thread, the id of the first thread with the same process and tid. Release the
 * result with free().
 */
uint32_t *threads_identify(const struct run *run);

/*
 * `groups` gives each phase a group number below `count`, or NONE. Returns, for
 * each phase, whether one of its ancestors is in the same group. Release the
 * result with free().
 */
bool *phases_inside_own_group(const struct run *run, const uint32_t *groups,
                              size_t count);

#endif
