#ifndef PT_LAUNCH_TRACE_FILE_RECORDING_H
#define PT_LAUNCH_TRACE_FILE_RECORDING_H

/*
 * The file that a build appends to. Usually that is the destination itself. If
 * the destination is remote, full, watched by cargo or not a regular file, we
 * record into a local file and copy it at the end. No failure here stops the
 * build.
 */

#include "base/buffer.h"
#include "base/vector.h"
#include "launch/trace_file/destination.h"

#include <stdatomic.h>
#include <sys/types.h>

/* Each run reserves room for its last records, in case the disk fills up. */
enum {
	RECORDING_RESERVED_SIZE = 256
};

struct recording {
	struct destination *destination;
	char path[PATH_MAX];
	int fd;
	bool staged;      /* `path` is a local file, to be copied */
	bool undelivered; /* the copy failed, so the local file stays */

	/* Files that the build made at `path` after deleting ours. */
	VECTOR(int) recreated;
	off_t run_at;
	off_t reserved_at; /* or -1 */
	off_t known_size;
	atomic_int write_error; /* the errno that cost records, or 0 */
	bool damaged;           /* the build deleted or emptied it */
};

/* Opens a checked destination. Returns 0, or -1 with `err` filled. */
int recording_open(struct recording *recording, struct destination *destination,
                   struct error *err);

/* Appends the first records of a run, and its reserved bytes. */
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

/* Like recording_append(), but falls back on the reserved bytes. */
void recording_end_run(struct recording *recording, struct buffer *records);

/*
 * Copies a local recording to its destination. Returns 0, or -1 with `err`
 * saying where it is instead.
 */
int recording_deliver(struct recording *recording, struct error *err);

/* Deletes a local file that was delivered, so read `path` before this. */
void recording_close(struct recording *recording);

#endif
