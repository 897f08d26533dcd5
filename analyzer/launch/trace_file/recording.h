#ifndef PT_LAUNCH_TRACE_FILE_RECORDING_H
#define PT_LAUNCH_TRACE_FILE_RECORDING_H

/*
 * The file that a build appends to. It is the destination itself, unless that
 * is remote, full, watched by cargo or no file at all: then a local one is
 * copied there at the end. Whatever befalls it, the build goes on.
 */

#include "base/buffer.h"
#include "base/vector.h"
#include "launch/trace_file/destination.h"

#include <stdatomic.h>
#include <sys/types.h>

/* Bytes that each run sets aside for its last words, should the disk fill. */
enum {
	RECORDING_SPARE_SIZE = 256
};

struct recording {
	struct destination *destination;
	char path[PATH_MAX];
	int fd;
	bool staged;
	bool stranded; /* it could not be put where it belongs, and stays */

	/* Files that the build made at `path` after deleting ours. */
	VECTOR(int) successors;
	off_t run_at;
	off_t spare_at; /* or -1 */
	off_t known_size;
	atomic_int write_error; /* the errno that cost records, or 0 */
	bool damaged;           /* the build deleted or emptied it */
};

/* Opens a checked destination. Returns 0, or -1 with `err` filled. */
int recording_open(struct recording *recording, struct destination *destination,
                   struct error *err);

/* Appends the first records of a run, and its spare bytes. */
void recording_begin_run(struct recording *recording, struct buffer *records);

/* Takes back recording_begin_run(), for a command that did not start. */
void recording_cancel_run(struct recording *recording);

/* Appends `records` and empties them. Any thread may call it. */
void recording_append(struct recording *recording, struct buffer *records);

/* Looks for a full disk or a deletion. Call it now and then. */
void recording_watch(struct recording *recording);

/* Puts all that was recorded back at `path`, if the build deleted it. */
void recording_restore(struct recording *recording);

/* A sentence on the records that were lost, or NULL. */
const char *recording_loss(const struct recording *recording);

/* Like recording_append(), but falls back on the spare bytes. */
void recording_end_run(struct recording *recording, struct buffer *records);

/*
 * Copies a local recording to its destination. Returns 0, or -1 with `err`
 * saying where it is instead.
 */
int recording_deliver(struct recording *recording, struct error *err);

/* `path` can be read until then. */
void recording_close(struct recording *recording);

#endif
