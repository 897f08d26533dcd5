#include "analysis/simulate/cores.h"

#include "base/macros.h"
#include "base/map.h"

#include <math.h>

/* Alarms are kept within int64_t, which only a damaged trace would leave. */
#define LATEST_NS 0x1p62

enum {
	NEWTON_STEPS = 4,
};

static struct speed_class *class_of(struct machine *machine, double cores)
{
	static const double bounds[SPEED_CLASSES - 1] = { 0.03, 0.12, 0.25, 0.5,
		                                          0.75 };
	size_t class = 0;

	while (class < COUNT_OF(bounds) && cores >= bounds[class])
		class ++;
	return &machine->classes[class];
}

void machine_add(struct machine *machine, double cores)
{
	struct speed_class *class = class_of(machine, cores);

	class->tasks++;
	class->cores += cores;
	class->shares += MIN(cores, 1);
	machine->changed = true;
}

void machine_remove(struct machine *machine, double cores)
{
	struct speed_class *class = class_of(machine, cores);

	class->cores -= cores;
	class->shares -= MIN(cores, 1);
	if (--class->tasks == 0)
		class->cores = class->shares = 0;
	machine->changed = true;
}

void machine_set_alarm(struct machine *machine, double cores, int64_t work_ns,
                       uint32_t id)
{
	struct speed_class *class = class_of(machine, cores);
	double due_ns = class->clock_ns + (double)work_ns;

	heap_push(&class->alarms, (int64_t)MIN(due_ns, LATEST_NS), id);
}

uint32_t machine_due_alarm(struct machine *machine)
{
	for (size_t i = 0; i < SPEED_CLASSES; i++) {
		struct speed_class *class = &machine->classes[i];

		if (heap_due(&class->alarms, (int64_t) class->clock_ns))
			return heap_pop(&class->alarms).index;
	}
	return NONE;
}

/* Finds the slowdown of computing at which the tasks just fill the cores. */
static void share_cores(struct machine *machine)
{
	double slowdown = 1;

	for (int step = 0; step <= NEWTON_STEPS; step++) {
		double used = 0, slope = 0;

		for (size_t i = 0; i < SPEED_CLASSES; i++) {
			struct speed_class *class = &machine->classes[i];

			if (class->tasks == 0)
				continue;

			double share =
				MAX(class->shares, 0) / (double)class->tasks;
			class->speed = 1 / (1 + share * (slowdown - 1));
			used += class->cores * class->speed;
			slope += class->cores * share * class->speed *
			         class->speed;
		}
		if (machine->cores == 0 || used <= machine->cores * 1.0001 ||
		    slope <= 0)
			break;

		/* The inverse of the use is nearly linear in the slowdown. */
		slowdown += used * (used / machine->cores - 1) / slope;
	}
	machine->changed = false;
}

bool machine_advance(struct machine *machine)
{
	struct speed_class *first = NULL;
	double wait_ns = INFINITY;

	if (machine->changed)
		share_cores(machine);
	for (size_t i = 0; i < SPEED_CLASSES; i++) {
		struct speed_class *class = &machine->classes[i];

		if (class->alarms.count == 0)
			continue;

		double ns =
			((double)class->alarms.items[0].key - class->clock_ns) /
			class->speed;
		if (ns < wait_ns) {
			wait_ns = MAX(ns, 0);
			first = class;
		}
	}
	if (!first)
		return false;

	machine->now_ns += wait_ns;
	for (size_t i = 0; i < SPEED_CLASSES; i++) {
		struct speed_class *class = &machine->classes[i];

		if (class->tasks > 0)
			class->clock_ns =
				MIN(class->clock_ns + wait_ns * class->speed,
			            LATEST_NS);
	}
	first->clock_ns =
		MAX(first->clock_ns, (double)first->alarms.items[0].key);
	return true;
}

void machine_release(struct machine *machine)
{
	for (size_t i = 0; i < SPEED_CLASSES; i++)
		VECTOR_RELEASE(&machine->classes[i].alarms);
}
