#ifndef PT_LAUNCH_SAMPLER_SAMPLER_H
#define PT_LAUNCH_SAMPLER_SAMPLER_H

/*
 * A thread that scans the build's processes in /proc, as often as 1% of one
 * core allows. It records their memory, and the programs that do not load the
 * library.
 */

#include "launch/sampler/scan.h"
#include "launch/trace_file/recording.h"

/* The shortest time between scans, and the delay before the first. */
#define SAMPLER_INTERVAL_NS (10 * MILLISECOND)

struct sampler;

/* Call it with signals blocked. If it cannot sample, the trace gets a note. */
struct sampler *sampler_start(struct recording *recording,
                              struct scan_scope scope);

/*
 * Scans once more, and frees the sampler. Returns the CPU time of the processes
 * that nobody has reaped.
 */
int64_t sampler_stop(struct sampler *sampler);

#endif
