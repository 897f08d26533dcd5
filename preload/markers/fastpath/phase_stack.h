#ifndef PT_MARKERS_FASTPATH_PHASE_STACK_H
#define PT_MARKERS_FASTPATH_PHASE_STACK_H

/* A thread's stack of open phases and hooked calls. Claim the thread first. */

#include "markers/fastpath/guard.h"
#include "markers/fastpath/stopwatch.h"

struct name {
	const char *text; /* needs no terminator; NULL for none */
	size_t length;
	uint64_t hash;
};

/* Reads up to `limit` bytes, or to a NUL. */
struct name name_of(const char *text, size_t limit);

struct tally *tally_new(struct thread *thread, const struct name *name);

/* NULL if there is no memory for a new name. */
static inline struct tally *tally_of(struct thread *thread,
                                     const struct name *name)
{
	struct tally *tally = table_get(&thread->tallies_by_name, name->hash);

	return tally ? tally : tally_new(thread, name);
}

/* Counts a call that cannot be timed. Its time stays with its caller's. */
void tally_count_untimed(struct thread *thread, struct tally *tally);

/* Pushes a frame, or returns NULL at MAX_DEPTH. `tally` may be NULL. */
struct frame *frame_push(struct thread *thread, struct tally *tally);

/* Reads up to `limit` bytes, or to a NUL. */
void frame_add_text(struct thread *thread, struct frame *frame,
                    enum text_tag tag, const char *text, size_t limit);

/* Starts the clock of a frame that is a phase. */
void frame_start(struct thread *thread, struct frame *frame);

/* Records the phase or adds it to a sum, and removes its frame at any depth. */
void frame_close(struct thread *thread, struct frame *frame);

/* Repairs and releases a state after a handler longjmps out of its hook. */
void frames_recover(struct thread *thread);

/* Removes the frame without recording its phase. */
void frame_discard(struct thread *thread, struct frame *frame);

#endif
