#ifndef PT_RECORD_START_H
#define PT_RECORD_START_H

/* Builds the records that introduce a program image. */

#include "format/process_records.h"
#include "record/batch.h"

struct program {
	const char *link;    /* in /proc, to its resolved file */
	const char *file;    /* used if the link cannot be read */
	const char *invoked; /* the path given to exec */
	char *const *argv;   /* readable */
};

/*
 * Adds the program's START, with this process's working directory. Also adds
 * the response files that its arguments name, which are often deleted soon.
 */
void batch_add_start(struct batch *batch, const struct pt_start *start,
                     const struct program *program);

/* The resolved file in the START that begins the batch. */
const char *batch_started_file(const struct batch *batch);

/* Adds an ORIGIN that describes this process. */
void batch_add_origin(struct batch *batch, struct pt_stamp stamp);

#endif
