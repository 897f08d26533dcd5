#ifndef PT_CLI_WATCH_TAIL_H
#define PT_CLI_WATCH_TAIL_H

/* Follows the last run of a growing trace, and reads each byte once. */

#include "base/buffer.h"
#include "base/error.h"
#include "model/run.h"

#include <sys/types.h>

/* Start one as `{ .path = name for messages, .fd = trace }`. */
struct trace_tail {
	const char *path;
	int fd;
	off_t offset;

	size_t runs; /* that have begun */
	/* The run as it began: command, cores and limits. NULL before that. */
	struct run *heading;
	bool ended;
	bool shares_our_pids; /* its launcher is in our pid namespace */
	bool lost;            /* the build deleted or emptied the file */

	/* The records that steps are made of: of this run, and the one before.
	 */
	struct buffer records;
	struct buffer earlier_records;
	struct map memory_kib; /* by pid, as the sampler last saw it */
};

/* Reads what has been appended. Returns 0, or -1 with `err` filled. */
int tail_read(struct trace_tail *tail, struct error *err);

/* The classified run in `records`, or NULL. Release it with run_free(). */
struct run *run_of_records(const struct buffer *records);

/* Also closes `fd`. */
void tail_close(struct trace_tail *tail);

#endif
