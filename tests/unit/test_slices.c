/* Whatever overlaps in a run, the slices on a track nest strictly. */

#include "unit/unit.h"

#include "base/memory.h"
#include "output/export/tracks.h"
#include "unit/made_up_phases.h"

enum {
	TRIALS = 2000,
	/* Short, so that many times coincide. */
	LONGEST_NS = 40,
};

static int64_t random_time(uint64_t *seed)
{
	return (int64_t)random_below(seed, LONGEST_NS);
}

/* Children may outlive their parents, and an image may replace its parent. */
static void add_random_processes(struct run *run, uint64_t *seed)
{
	int64_t start_ns = 0;

	for (uint64_t left = random_below(seed, 12); left > 0; left--) {
		uint32_t count = (uint32_t)run->processes.count;
		uint32_t parent = (uint32_t)random_below(seed, count + 1);

		start_ns += random_time(seed) / 8;
		if (parent == count)
			parent = NONE;

		uint32_t id = add_job(run, parent, "tool", NULL, start_ns,
		                      start_ns + random_time(seed));
		struct process *before = run_process(run, parent);
		if (parent != NONE && before->successor == NONE &&
		    random_below(seed, 4) == 0) {
			before->end_ns = start_ns;
			run_process(run, id)->in_place = true;
			run_link_processes(run);
		}
	}
}

/* Phases and pauses may cross each other, and stick out of their process. */
static struct run *random_run(uint64_t *seed)
{
	struct run *run = run_new(NULL);

	add_random_processes(run, seed);
	for (int tid = 1; tid <= 4; tid++) {
		uint32_t id =
			(uint32_t)random_below(seed, run->processes.count + 1);
		uint32_t process = id < run->processes.count ? id : NONE;
		uint32_t thread = add_thread(run, process, tid);

		for (uint64_t left = random_below(seed, 6); left > 0; left--) {
			int64_t start_ns = random_time(seed);
			int64_t end_ns = start_ns + random_time(seed) / 3;

			if (left == 5)
				add_pause(run, process, start_ns, end_ns);
			else
				add_phase(run, thread, "x", start_ns, end_ns);
		}
	}
	phases_nest(run);
	return run;
}

static bool cross(const struct slice *a, const struct slice *b)
{
	return a->start_ns < b->start_ns && b->start_ns < a->end_ns &&
	       a->end_ns < b->end_ns;
}

static void assert_nested(const struct slices *slices,
                          const struct tracks *tracks, uint32_t id)
{
	const struct slice *list = slices->list.items, *slice = &list[id];

	assert_true(track_of(tracks, id) < tracks->count);
	if (slice->outer != NONE) {
		assert_int_equal(track_of(tracks, id),
		                 track_of(tracks, slice->outer));
		assert_true(list[slice->outer].start_ns <= slice->start_ns);
		assert_true(list[slice->outer].end_ns >= slice->end_ns);
	}
	for (uint32_t other = 0; other < slices->list.count; other++) {
		if (track_of(tracks, other) == track_of(tracks, id))
			assert_false(cross(slice, &list[other]));
	}
}

static void everything_is_placed_once_and_nests(void **state)
{
	uint64_t seed = 0;

	(void)state;
	for (int trial = 0; trial < TRIALS; trial++) {
		struct run *run = random_run(&seed);
		struct slices slices = slices_of(run);
		struct tracks tracks = tracks_of(run, &slices);
		bool *seen = ALLOCATE(bool, slices.list.count);
		size_t items = 0;

		for (size_t i = 0; i < slices.list.count; i++) {
			uint32_t id = slices.order[i];

			assert_false(seen[id]);
			seen[id] = true;
			items += slices.list.items[id].kind != SLICE_THREAD;
			assert_nested(&slices, &tracks, id);
		}
		assert_int_equal(items, run->processes.count +
		                                run->phases.count +
		                                run->gc_pauses.count);
		free(seen);
		tracks_release(&tracks);
		slices_release(&slices);
		run_free(run);
	}
}

static void a_phase_that_sticks_out_is_clipped_to_its_parent(void **state)
{
	struct run *run = run_new(NULL);
	uint32_t thread = add_thread(run, NONE, 1);
	uint32_t outer = add_phase(run, thread, "outer", 0, 50 * MICROSECOND);
	uint32_t inner = add_phase(run, thread, "inner", 10 * MICROSECOND,
	                           51 * MICROSECOND);

	(void)state;
	phases_nest(run);

	struct slices slices = slices_of(run);
	const struct slice *last = &slices.list.items[slices.order[2]];
	assert_int_equal(last->subject, inner);
	assert_int_not_equal(last->outer, NONE);
	assert_int_equal(slices.list.items[last->outer].subject, outer);
	assert_int_equal(last->end_ns, 50 * MICROSECOND);
	slices_release(&slices);
	run_free(run);
}

static void an_interval_takes_the_lowest_free_lane(void **state)
{
	uint64_t seed = 0;

	(void)state;
	for (int trial = 0; trial < TRIALS; trial++) {
		int64_t free_at[LONGEST_NS] = { 0 };
		struct lanes lanes = { 0 };

		for (int64_t now = 0; now < LONGEST_NS; now++) {
			int64_t end_ns = now + 1 + random_time(&seed) / 4;
			uint32_t lowest = 0;

			while (free_at[lowest] > now)
				lowest++;
			assert_int_equal(lanes_take(&lanes, now, end_ns),
			                 lowest);
			free_at[lowest] = end_ns;
		}
		lanes_release(&lanes);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(everything_is_placed_once_and_nests),
		cmocka_unit_test(
			a_phase_that_sticks_out_is_clipped_to_its_parent),
		cmocka_unit_test(an_interval_takes_the_lowest_free_lane),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
