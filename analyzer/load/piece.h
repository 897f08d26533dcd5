#ifndef PT_LOAD_PIECE_H
#define PT_LOAD_PIECE_H

/* What one file adds to a merged run. */

#include "import/profile.h"
#include "model/merge.h"

/* How far two clocks of one machine may seem to disagree. */
#define CLOCK_SLACK_NS (20 * MILLISECOND)

/* Its own run is gone, so the strings live in the merged one. */
struct piece {
	struct run_part part;
	struct producer producer; /* of a profile */
	const char *path;
	const char *host;

	/* Its start by each clock, and then in the merged run. */
	int64_t unix_ns;
	int64_t monotonic_ns;
	int64_t offset_ns;

	int64_t wall_ns;
	int64_t extent_ns;  /* from its start to the end of its last item */
	int64_t written_ns; /* the file's date, or UNKNOWN */
	int cores;
	bool traced;
	bool placed; /* under a process of some trace */
};

struct pieces {
	VECTOR(struct piece) list;
};

/* Describes a run and its clocks. The part is all of it. */
struct piece piece_of(const struct run *run);

/* When `profile` began, from the start of `trace`; UNKNOWN with no clock. */
int64_t piece_start_within(const struct piece *profile,
                           const struct piece *trace);

/*
 * Puts a profile under a process of `trace`: by its clock, or from the start of
 * the process if it has none or the two disagree.
 */
void piece_place(struct run *run, struct piece *profile,
                 const struct piece *trace, uint32_t process);

#endif
