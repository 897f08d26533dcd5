#ifndef PT_IMPORT_FORMATS_EVENTLOG_H
#define PT_IMPORT_FORMATS_EVENTLOG_H

/*
 * The container of GHC's eventlog: a header that gives the size of each type of
 * event, and then the events, in blocks by capability. Numbers are big-endian.
 */

#include "io/input.h"

#define EVENTLOG_MAGIC "hdrb"

struct eventlog {
	struct input *in;
	int32_t *sizes; /* by event type */
	uint16_t capability;
	bool cut_short;
};

struct eventlog_event {
	uint16_t type;
	uint16_t capability;
	int64_t time_ns;
	struct bytes body; /* valid until the next event */
};

/* Returns 0, or -1 with `err` filled. Close the log in either case. */
int eventlog_open(struct eventlog *log, struct input *in, struct error *err);

/* Returns 1 with the next event, 0 at the end, or -1 with `err` filled. */
int eventlog_next(struct eventlog *log, struct eventlog_event *event,
                  struct error *err);

void eventlog_close(struct eventlog *log);

/* Consumes a number of `size` bytes. Returns 0 if the body is too short. */
uint64_t eventlog_take(struct bytes *body, size_t size);

#endif
