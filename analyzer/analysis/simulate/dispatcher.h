#ifndef PT_ANALYSIS_SIMULATE_DISPATCHER_H
#define PT_ANALYSIS_SIMULATE_DISPATCHER_H

/* Decides, as the build tools would, which of the ready jobs start. */

#include "analysis/graph/steps.h"

struct dispatcher;

/*
 * `jobs` replaces the tools' own limits, and step `first` jumps its queue. Each
 * may be 0.
 */
struct dispatcher *dispatcher_new(const struct step_graph *graph, uint32_t jobs,
                                  uint32_t first);
void dispatcher_free(struct dispatcher *dispatcher);

/* Queues a step or a NODE_OPEN whose dependencies are all met. */
void dispatcher_offer(struct dispatcher *dispatcher, uint32_t node);

/* A step or a NODE_CLOSE has ended, and with it a member of its launcher. */
void dispatcher_return(struct dispatcher *dispatcher, uint32_t node);

/* Gives a slot to a node and returns it, or NONE if none can start. */
uint32_t dispatcher_next(struct dispatcher *dispatcher);

/* The same, but ignores the job limits. */
uint32_t dispatcher_force(struct dispatcher *dispatcher);

/* Slots for each running member of `group`, if they share the idle slots. */
double dispatcher_slots_each(const struct dispatcher *dispatcher,
                             uint32_t group);

/* The most jobs that any tool has run at once. */
uint32_t dispatcher_most_running(const struct dispatcher *dispatcher);

#endif
