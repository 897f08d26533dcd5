#ifndef PT_TESTS_MADE_UP_PHASES_H
#define PT_TESTS_MADE_UP_PHASES_H

/* Builds runs by hand. Each function returns the index of what it adds. */

#include "analysis/aggregate/aggregate.h"
#include "model/nesting.h"

static inline uint32_t add_thread(struct run *run, uint32_t process,
                                  int64_t tid)
{
	const char *name = pool_format(&run->strings, "thread %d", (int)tid);

	VECTOR_PUSH(&run->threads,
	            (struct thread){ process, tid, name, UNKNOWN });
	return (uint32_t)run->threads.count - 1;
}

static inline uint32_t add_phase(struct run *run, uint32_t thread,
                                 const char *name, int64_t start_ns,
                                 int64_t end_ns)
{
	struct phase *phase = VECTOR_PUSH(&run->phases, blank_phase);

	phase->name = pool_intern(&run->strings, name);
	phase->thread = thread;
	phase->process =
		thread == NONE ? NONE : run->threads.items[thread].process;
	phase->start_ns = start_ns;
	phase->wall_ns = end_ns - known_or(start_ns, 0);
	return (uint32_t)run->phases.count - 1;
}

static inline uint32_t add_job(struct run *run, uint32_t parent,
                               const char *tool, const char *unit,
                               int64_t start_ns, int64_t end_ns)
{
	struct process *process = VECTOR_PUSH(&run->processes, blank_process);

	process->parent = parent;
	process->tool = pool_intern(&run->strings, tool);
	process->unit = pool_intern(&run->strings, unit);
	process->start_ns = start_ns;
	process->end_ns = end_ns;
	run_link_processes(run);
	return (uint32_t)run->processes.count - 1;
}

static inline void add_pause(struct run *run, uint32_t process,
                             int64_t start_ns, int64_t end_ns)
{
	VECTOR_PUSH(&run->gc_pauses,
	            (struct gc_pause){ .process = process,
	                               .start_ns = start_ns,
	                               .wall_ns = end_ns - start_ns });
}

/* Frees the run. */
static inline void feed(struct aggregate *aggregate, struct run *run)
{
	phases_nest(run);
	aggregate_add(aggregate, run);
	run_free(run);
}

#endif
