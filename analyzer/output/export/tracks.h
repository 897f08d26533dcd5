#ifndef PT_OUTPUT_EXPORT_TRACKS_H
#define PT_OUTPUT_EXPORT_TRACKS_H

/*
 * Assigns each tree of slices to a track (a row of the timeline), so that no
 * two trees on a track overlap. Each host has lanes, which are tracks for
 * processes. Below each lane are side tracks for the other threads and the GC
 * pauses of its processes.
 */

#include "output/export/lanes.h"
#include "output/export/slices.h"

struct track_host {
	const char *name; /* or NULL */
	struct lanes lanes;
};

struct lane {
	uint32_t host;
	uint32_t number; /* on its host; NONE for phases without a process */
	uint32_t track;  /* its side tracks have the next numbers */
	struct lanes sides;
};

struct track_place {
	uint32_t lane;
	uint32_t side; /* from 1, or 0 for the lane itself */
};

struct tracks {
	VECTOR(struct track_host) hosts;
	VECTOR(struct lane) lanes;
	struct track_place *places; /* by slice */
	uint32_t count;
};

struct tracks tracks_of(const struct run *run, const struct slices *slices);

static inline const struct lane *lane_of(const struct tracks *tracks,
                                         uint32_t slice)
{
	return &tracks->lanes.items[tracks->places[slice].lane];
}

static inline uint32_t track_of(const struct tracks *tracks, uint32_t slice)
{
	return lane_of(tracks, slice)->track + tracks->places[slice].side;
}

void tracks_release(struct tracks *tracks);

#endif
