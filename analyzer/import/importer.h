#ifndef PT_IMPORT_IMPORTER_H
#define PT_IMPORT_IMPORTER_H

/*
 * An importer is one file in formats/ that defines one of these two structs,
 * and one row in import.c.
 */

#include "import/import.h"

/* A format that fills a whole file, such as a Chrome trace. */
struct file_format {
	const char *tools; /* globs for the tools that write it */
	bool binary;       /* false: the input is decoded as text first */
	bool (*recognizes)(struct bytes head);
	enum import_result (*load)(struct input *in, struct profile *profile,
	                           struct error *err);
};

/* The result of parsing one line of a log. */
enum line_kind {
	LINE_UNRECOGNIZED,
	LINE_PARSED,    /* but a truncated line would have parsed too */
	LINE_COMPLETE,  /* parsed, and certainly not truncated */
	LINE_MALFORMED, /* `line` is left at the error */
};

/*
 * A format whose lines are mixed with other output in a build log. `read` gets
 * each line without colours, timestamps and surrounding blanks.
 */
struct log_format {
	const char *name; /* for messages */
	const char *tools;
	size_t state_size; /* starts zeroed */
	enum line_kind (*read)(void *state, struct profile *profile,
	                       struct bytes *line);
	/* Completes the profile, and releases what the state holds. */
	void (*finish)(void *state, struct profile *profile);
};

#endif
