#ifndef PT_ANALYSIS_SIMULATE_CORES_H
#define PT_ANALYSIS_SIMULATE_CORES_H

/*
 * Simulated cores and their clock. When tasks demand more cores than exist, all
 * computing slows by one factor, but sleeping does not. Tasks that compute for
 * a similar fraction of their time form a speed class with one clock, so an
 * event costs the same however many tasks run.
 */

#include "base/heap.h"

enum {
	SPEED_CLASSES = 6,
};

struct speed_class {
	struct heap timers;
	double clock_ns; /* work done by a task that always ran */
	double speed;
	double demand; /* in cores, summed over its tasks */
	double busy;   /* the same, but at most 1 for each task */
	size_t tasks;
};

/* Initialize as `{ .count = N }`, where 0 means unlimited. */
struct simulated_cores {
	double count; /* a fraction under a CPU quota */
	double now_ns;
	struct speed_class classes[SPEED_CLASSES];
	bool changed;
};

/* A task's `demand` is the number of cores that it uses when not slowed. */
void cores_add_task(struct simulated_cores *cores, double demand);
void cores_remove_task(struct simulated_cores *cores, double demand);

/* Sets timer `id` to expire when such a task has done `work_ns` more work. */
void cores_set_timer(struct simulated_cores *cores, double demand,
                     int64_t work_ns, uint32_t id);

/* Removes an expired timer and returns its id, or returns NONE. */
uint32_t cores_expired_timer(struct simulated_cores *cores);

/* Advances the clock to the next timer. Returns false if none is set. */
bool cores_advance(struct simulated_cores *cores);

void cores_release(struct simulated_cores *cores);

#endif
