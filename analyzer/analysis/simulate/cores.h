#ifndef PT_ANALYSIS_SIMULATE_CORES_H
#define PT_ANALYSIS_SIMULATE_CORES_H

/*
 * Simulated cores. When tasks want more of them than there are, all computing
 * slows by one factor, and sleeping does not. Tasks that compute for a like
 * share of their time slow alike, so each such class has one clock, and an
 * event costs the same however many tasks run.
 */

#include "base/heap.h"

enum {
	SPEED_CLASSES = 6,
};

struct speed_class {
	struct heap alarms;
	double clock_ns; /* the progress of one that had always run */
	double speed;
	double cores;  /* that its tasks want */
	double shares; /* the sum of the shares of time that they compute */
	size_t tasks;
};

/* Start one as `{ .cores = N }`, where 0 is no limit. */
struct machine {
	int cores;
	double now_ns;
	struct speed_class classes[SPEED_CLASSES];
	bool changed;
};

/* A task is known here by the cores that it uses when it is not slowed. */
void machine_add(struct machine *machine, double cores);
void machine_remove(struct machine *machine, double cores);

/* Sets the alarm `id` for when such a task has done `work_ns` more. */
void machine_set_alarm(struct machine *machine, double cores, int64_t work_ns,
                       uint32_t id);

/* Takes an alarm that is due, or returns NONE. */
uint32_t machine_due_alarm(struct machine *machine);

/* Lets time pass until the next alarm. Returns false if none is set. */
bool machine_advance(struct machine *machine);

void machine_release(struct machine *machine);

#endif
