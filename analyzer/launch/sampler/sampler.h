#ifndef PT_LAUNCH_SAMPLER_SAMPLER_H
#define PT_LAUNCH_SAMPLER_SAMPLER_H

/* A thread that takes a census as often as 1% of one core allows. */

#include "launch/sampler/scan.h"
#include "launch/trace_file/recording.h"

/* The shortest time between rounds, and so the time to start it after. */
#define SAMPLER_INTERVAL_NS (10 * MILLISECOND)

struct sampler;

/* Call it with signals blocked. What it cannot do, it notes in the trace. */
struct sampler *sampler_start(struct recording *recording,
                              struct census_scope scope);

/*
 * Takes a last round and frees it. Returns the CPU time of the processes that
 * live on.
 */
int64_t sampler_stop(struct sampler *sampler);

#endif
