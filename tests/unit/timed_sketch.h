#ifndef PT_TESTS_TIMED_SKETCH_H
#define PT_TESTS_TIMED_SKETCH_H

/* Sketches of builds that are long enough to have findings. */

#include "unit/sketch.h"

/* Times count tenths of a second here, and each leaf computes all its time. */
static inline struct run *build_of(int cores, const char *const *lines)
{
	struct run *run = sketch_of(lines);

	run->cores = cores;
	run->wall_ns *= SECOND / 10;
	FOR_EACH (process, &run->processes) {
		process->start_ns *= SECOND / 10;
		process->end_ns *= SECOND / 10;
		process->cpu_ns = process->first_child == NONE
		                          ? process_wall_ns(process)
		                          : 0;
	}
	return run;
}

#define BUILD(cores, ...)                                                      \
	build_of(cores, (const char *const[]){ __VA_ARGS__, NULL })

#endif
