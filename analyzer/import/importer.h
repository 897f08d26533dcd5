#ifndef PT_IMPORT_IMPORTER_H
#define PT_IMPORT_IMPORTER_H

/* A format is one file that defines one of these, and a row in import.c. */

#include "import/import.h"

/* A format that has a file to itself. */
struct file_format {
	const char *tools; /* for struct origin */
	bool (*recognizes)(struct bytes head);
	enum import_result (*load)(struct input *in, struct profile *profile,
	                           struct error *err);
};

/* What a format makes of one line of a log. */
enum line_kind {
	LINE_FOREIGN,
	LINE_TAKEN, /* though its last characters could be missing */
	LINE_WHOLE,
	LINE_BAD, /* the format's own, but unreadable from the cursor on */
};

/*
 * A format whose lines may lie among others. It is shown every line of a log,
 * without colours, timestamps and the blanks around it.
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

extern const struct file_format chrome_format, ghc_eventlog_format,
	rustc_self_profile_format;

extern const struct log_format gcc_time_report_format, ghc_timings_format,
	mold_perf_format, ninja_log_format, rustc_time_passes_format,
	scalac_format;

#endif
