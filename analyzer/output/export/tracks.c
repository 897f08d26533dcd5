#include "output/export/tracks.h"

#include "base/memory.h"
#include "output/export/export.h"

struct track_planner {
	const struct run *run;
	const struct slices *slices;
	struct tracks tracks;
	struct map hosts; /* by interned name */
	struct map lanes; /* by host and number */
};

static uint32_t find_host(struct track_planner *planner, uint32_t process)
{
	const char *name = host_of(planner->run, process);
	uint32_t fresh = (uint32_t)planner->tracks.hosts.count;
	uint32_t host = map_get_or_put(&planner->hosts, (uintptr_t)name, fresh);

	if (host == fresh)
		VECTOR_PUSH(&planner->tracks.hosts,
		            (struct track_host){ .name = name });
	return host;
}

static uint32_t find_lane(struct track_planner *planner, uint32_t host,
                          uint32_t number)
{
	uint32_t fresh = (uint32_t)planner->tracks.lanes.count;
	uint32_t lane = map_get_or_put(&planner->lanes,
	                               (uint64_t)host << 32 | number, fresh);

	if (lane == fresh)
		VECTOR_PUSH(&planner->tracks.lanes,
		            (struct lane){ .host = host, .number = number });
	return lane;
}

static struct track_place place_process(struct track_planner *planner,
                                        uint32_t id)
{
	const struct process *process = run_process(planner->run, id);

	if (slices_continues(planner->run, id))
		return planner->tracks.places[process->parent];

	uint32_t host = find_host(planner, id);
	uint32_t number =
		lanes_take(&planner->tracks.hosts.items[host].lanes,
	                   process->start_ns, planner->slices->chain_ends[id]);
	return (struct track_place){ find_lane(planner, host, number), 0 };
}

static struct track_place place_aside(struct track_planner *planner,
                                      const struct slice *slice)
{
	uint32_t lane =
		slice->process == NONE
			? find_lane(planner, find_host(planner, NONE), NONE)
			: planner->tracks.places[slice->process].lane;
	struct lanes *sides = &planner->tracks.lanes.items[lane].sides;

	return (struct track_place){
		lane, 1 + lanes_take(sides, slice->start_ns, slice->end_ns)
	};
}

/* Places the trees whose root is a process, or if not `processes`, the rest. */
static void place_trees(struct track_planner *planner, bool processes)
{
	const struct slices *slices = planner->slices;
	struct track_place place = { 0 };
	bool wanted = false;

	for (size_t i = 0; i < slices->list.count; i++) {
		uint32_t id = slices->order[i];
		const struct slice *slice = &slices->list.items[id];

		if (slice->outer == NONE) {
			wanted = (slice->kind == SLICE_PROCESS) == processes;
			if (wanted)
				place = processes ? place_process(planner, id)
				                  : place_aside(planner, slice);
		}
		if (wanted)
			planner->tracks.places[id] = place;
	}
}

struct tracks tracks_of(const struct run *run, const struct slices *slices)
{
	struct track_planner planner = {
		.run = run,
		.slices = slices,
		.tracks.places =
			ALLOCATE(struct track_place, slices->list.count),
	};

	place_trees(&planner, true);
	place_trees(&planner, false);
	FOR_EACH (lane, &planner.tracks.lanes) {
		lane->track = planner.tracks.count;
		planner.tracks.count += 1 + lane->sides.count;
	}
	map_release(&planner.hosts);
	map_release(&planner.lanes);
	return planner.tracks;
}

void tracks_release(struct tracks *tracks)
{
	FOR_EACH (host, &tracks->hosts)
		lanes_release(&host->lanes);
	FOR_EACH (lane, &tracks->lanes)
		lanes_release(&lane->sides);
	VECTOR_RELEASE(&tracks->hosts);
	VECTOR_RELEASE(&tracks->lanes);
	free(tracks->places);
}
