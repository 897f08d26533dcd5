#include "analysis/simulate/cores.h"

#include "base/macros.h"
#include "base/map.h"

#include <math.h>

/* Keeps timers within int64_t. Only a damaged trace gets this far. */
#define LATEST_NS 0x1p62

enum {
	NEWTON_STEPS = 4,
};

static struct speed_class *class_of(struct simulated_cores *cores,
                                    double demand)
{
	static const double bounds[SPEED_CLASSES - 1] = { 0.03, 0.12, 0.25, 0.5,
		                                          0.75 };
	size_t class = 0;

	while (class < COUNT_OF(bounds) && demand >= bounds[class])
		class ++;
	return &cores->classes[class];
}

void cores_add_task(struct simulated_cores *cores, double demand)
{
	struct speed_class *class = class_of(cores, demand);

	class->tasks++;
	class->demand += demand;
	class->busy += MIN(demand, 1);
	cores->changed = true;
}

void cores_remove_task(struct simulated_cores *cores, double demand)
{
	struct speed_class *class = class_of(cores, demand);

	class->demand -= demand;
	class->busy -= MIN(demand, 1);
	if (--class->tasks == 0)
		class->demand = class->busy = 0;
	cores->changed = true;
}

void cores_set_timer(struct simulated_cores *cores, double demand,
                     int64_t work_ns, uint32_t id)
{
	struct speed_class *class = class_of(cores, demand);
	double due_ns = class->clock_ns + (double)work_ns;

	heap_push(&class->timers, (int64_t)MIN(due_ns, LATEST_NS), id);
}

uint32_t cores_expired_timer(struct simulated_cores *cores)
{
	for (size_t i = 0; i < SPEED_CLASSES; i++) {
		struct speed_class *class = &cores->classes[i];
		double now_ns = class->clock_ns;

		if (heap_due(&class->timers, (int64_t)now_ns))
			return heap_pop(&class->timers).index;
	}
	return NONE;
}

/* Newton's method finds the slowdown at which tasks just fill the cores. */
static void find_speeds(struct simulated_cores *cores)
{
	double slowdown = 1;

	for (int step = 0; step <= NEWTON_STEPS; step++) {
		double used = 0, slope = 0;

		for (size_t i = 0; i < SPEED_CLASSES; i++) {
			struct speed_class *class = &cores->classes[i];

			if (class->tasks == 0)
				continue;

			double busy =
				MAX(class->busy, 0) / (double)class->tasks;
			class->speed = 1 / (1 + busy * (slowdown - 1));
			used += class->demand * class->speed;
			slope += class->demand * busy * class->speed *
			         class->speed;
		}
		if (cores->count == 0 || used <= cores->count * 1.0001 ||
		    slope <= 0)
			break;

		/* The inverse of the use is nearly linear in the slowdown. */
		slowdown += used * (used / cores->count - 1) / slope;
	}
	cores->changed = false;
}

bool cores_advance(struct simulated_cores *cores)
{
	struct speed_class *first = NULL;
	double wait_ns = INFINITY;

	if (cores->changed)
		find_speeds(cores);
	for (size_t i = 0; i < SPEED_CLASSES; i++) {
		struct speed_class *class = &cores->classes[i];

		if (class->timers.count == 0)
			continue;

		double ns =
			((double)class->timers.items[0].key - class->clock_ns) /
			class->speed;
		if (ns < wait_ns) {
			wait_ns = MAX(ns, 0);
			first = class;
		}
	}
	if (!first)
		return false;

	cores->now_ns += wait_ns;
	for (size_t i = 0; i < SPEED_CLASSES; i++) {
		struct speed_class *class = &cores->classes[i];

		if (class->tasks > 0)
			class->clock_ns =
				MIN(class->clock_ns + wait_ns * class->speed,
			            LATEST_NS);
	}
	first->clock_ns =
		MAX(first->clock_ns, (double)first->timers.items[0].key);
	return true;
}

void cores_release(struct simulated_cores *cores)
{
	for (size_t i = 0; i < SPEED_CLASSES; i++)
		VECTOR_RELEASE(&cores->classes[i].timers);
}
