#ifndef PT_IMPORT_FORMATS_CHROME_EVENTS_H
#define PT_IMPORT_FORMATS_CHROME_EVENTS_H

/*
 * Turns the events that chrome.c has parsed into phases. An `X` event is a
 * whole phase. `B` and `b` push a phase on a stack, and `E` and `e` pop it.
 * A file may list events in any order, so these are paired at the end, by time.
 */

#include "import/profile.h"

/* A pid or tid, which may be a number, text, or a number and then text. */
struct chrome_id {
	int64_t number;    /* or UNKNOWN */
	const char *label; /* NULL for a plain number */
};

/* Strings are interned in the profile, and NULL where they are absent. */
struct chrome_event {
	char type; /* "ph" */
	int64_t time_ns;
	int64_t wall_ns;
	struct chrome_id process;
	struct chrome_id thread;
	const char *name;
	const char *category;
	uint64_t async_id; /* a hash of the id that joins `b` to `e` */

	/* From "args". */
	const char *const *args;
	size_t arg_count;
	const char *name_arg;
	const char *unit;
	const char *cause;
	bool has_average;
};

extern const struct chrome_event blank_chrome_event;

struct chrome_events {
	struct profile *profile;
	VECTOR(struct phase_edge) edges; /* still to be paired */
	VECTOR(struct thread_name) names;

	const char *problem; /* found while pairing, or NULL */
	int64_t latest_ns;
	int64_t pid;
	const char *module; /* the module that LLVM optimized */
	bool several_modules;
	bool from_scalac;
	bool has_totals;
};

struct chrome_events chrome_events_start(struct profile *profile);

/* Returns NULL, or what is wrong with the event. */
const char *chrome_events_add(struct chrome_events *events,
                              const struct chrome_event *event);

/*
 * `beginning_ns` is the Unix time from which the events count, or UNKNOWN.
 * Returns NULL, or what is wrong with a pair of events.
 */
const char *chrome_events_finish(struct chrome_events *events,
                                 int64_t beginning_ns);

void chrome_events_release(struct chrome_events *events);

#endif
