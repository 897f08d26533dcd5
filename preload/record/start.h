#ifndef PT_RECORD_START_H
#define PT_RECORD_START_H

/* Builds the records that introduce a program image. */

#include "format/process_records.h"
#include "record/batch.h"

struct program {
	const char *link;    /* in /proc, to its resolved file */
	const char *file;    /* stands in if that cannot be read */
	const char *invoked; /* the path given to exec */
	char *const *argv;   /* readable */
};

/*
 * Adds its START, which takes the directory from this process, and the response
 * files that its arguments name: they are often deleted a moment later.
 */
void batch_add_start(struct batch *batch, const struct pt_start *start,
                     const struct program *program);

/* Adds an ORIGIN that describes this process. */
void batch_add_origin(struct batch *batch, struct pt_stamp stamp);

#endif
