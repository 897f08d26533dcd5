#ifndef PT_MARKERS_PHASES_CHECKPOINT_H
#define PT_MARKERS_PHASES_CHECKPOINT_H

/*
 * Writes a thread's phases to the trace. A listed phase is written when it
 * ends. A checkpoint writes the open phases and the sums so far, so that a
 * crash loses little. Later records replace those. Frequent phases, and the
 * sums of a thread that has some, wait a second or two to be compressed
 * together. fastpath/ calls these functions through slow_path().
 */

#include "format/phase_records.h"
#include "markers/phases/thread.h"

struct phase_end {
	const struct frame *frame;
	uint64_t count; /* the value of --counter */
	uint64_t time_ns;
};

slow_work write_closed;     /* takes a struct phase_end */
slow_work write_withdrawal; /* takes a struct frame */
slow_work checkpoint;
slow_work write_totals;

/* Writes a phase that ends now and was never on the thread's stack. */
void write_interval(struct thread *thread, const char *name, size_t length,
                    uint64_t start_ns, uint32_t rss_start_kib);

/* The final checkpoint of the calling thread. */
void checkpoint_last(struct thread *thread);

/* Checkpoints all threads before an exit or exec. They may still be running. */
void checkpoint_all(void);

enum loss {
	LOSS_NO_MEMORY,
	LOSS_TOO_DEEP,
};

/* Records a note that phases were lost, once for each kind of loss. */
void note_loss(enum loss loss);

#endif
