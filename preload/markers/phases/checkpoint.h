#ifndef PT_MARKERS_PHASES_CHECKPOINT_H
#define PT_MARKERS_PHASES_CHECKPOINT_H

/*
 * Writes a thread's state to the trace. A listed phase is written as it ends,
 * or if it is frequent with the next checkpoint. Open phases and totals are
 * written now and then, to be replaced later, so that a crash loses little.
 * None of this is lean: see outside().
 */

#include "format/phase_records.h"
#include "markers/phases/thread.h"

struct ending {
	const struct frame *frame;
	uint64_t count; /* the counter's */
	uint64_t time_ns;
};

outside_work write_closed;     /* takes a struct ending */
outside_work write_withdrawal; /* takes a struct frame */
outside_work checkpoint;
outside_work write_totals;

/* A phase that had no frame, and ends now. */
void write_interval(struct thread *thread, const char *name, size_t length,
                    uint64_t start_ns, uint32_t rss_start_kib);

/* The calling thread is ending. */
void checkpoint_last(struct thread *thread);

/* The image is ending, unless an exec fails. Other threads may still run. */
void checkpoint_all(void);

enum loss {
	LOSS_OF_MEMORY,
	LOSS_OF_DEPTH,
};

/* Tells the report, once. */
void note_loss(enum loss loss);

#endif
