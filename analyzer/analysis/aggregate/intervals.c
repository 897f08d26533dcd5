#include "analysis/aggregate/intervals.h"

#include "analysis/aggregate/pairing.h"
#include "base/memory.h"
#include "base/text.h"
#include "model/classify/process_name.h"
#include "model/label.h"

/* Fits one run into the places. */
struct fitter {
	struct intervals *intervals;
	struct outline outline;
	uint32_t *places; /* of each item, or NONE for what is absorbed */
	struct candidates earlier, later;
	struct buffer label;
};

static const char *label_of(struct fitter *fitter, uint32_t item)
{
	const struct process *process = outline_process(&fitter->outline, item);
	const struct phase *phase = outline_phase(&fitter->outline, item);
	struct buffer *label = &fitter->label;

	buffer_truncate(label, 0);
	if (phase)
		phase_label(label, phase);
	else
		buffer_add_text(label, process ? process->tool : "the run");
	if (process && process->unit)
		buffer_format(label, "(%s)", process->unit);
	return pool_intern(&fitter->intervals->strings, buffer_text(label));
}

static const char *command_of(struct fitter *fitter,
                              const struct process *process)
{
	struct buffer *text = &fitter->label;

	buffer_truncate(text, 0);
	add_short_command(text, process);
	return pool_intern(&fitter->intervals->strings, buffer_text(text));
}

static void describe_process(struct fitter *fitter, struct place *place,
                             const struct process *process)
{
	const struct process *parent =
		run_process(fitter->outline.run, process->parent);

	place->is_process = true;
	if (parent && parent->unit == process->unit)
		place->brief =
			pool_intern(&fitter->intervals->strings, process->tool);
	if (parent && !process->unit && process->argv[0] && process->argv[1])
		place->command = command_of(fitter, process);
}

static uint32_t add_place(struct fitter *fitter, uint32_t id, uint32_t parent)
{
	struct intervals *intervals = fitter->intervals;
	const struct item *item = &fitter->outline.items[id];
	const struct process *process = outline_process(&fitter->outline, id);
	struct place place = {
		.traits = item->traits,
		.label = label_of(fitter, id),
		.parent = parent,
		.first_child = NONE,
		.next_sibling = NONE,
		.turn = (uint32_t)intervals->lengths.count,
	};

	place.brief = place.label;
	if (process)
		describe_process(fitter, &place, process);
	if (item->thread != NONE)
		place.thread = pool_intern(
			&intervals->strings,
			fitter->outline.run->threads.items[item->thread].name);
	VECTOR_PUSH(&intervals->places, place);
	return (uint32_t)intervals->places.count - 1;
}

static void add_candidate(const struct fitter *fitter, struct candidates *side,
                          const struct traits *traits, uint32_t id)
{
	VECTOR_PUSH(&side->list,
	            (struct candidate){ *traits, id, NONE,
	                                is_sifted(fitter->intervals, traits) });
}

static void list_candidates(struct fitter *fitter, uint32_t id)
{
	const struct outline *outline = &fitter->outline;
	const struct place *places = fitter->intervals->places.items;
	const struct item *item = &outline->items[id];

	fitter->earlier.list.count = fitter->later.list.count = 0;
	for (uint32_t child = places[fitter->places[id]].first_child;
	     child != NONE; child = places[child].next_sibling)
		add_candidate(fitter, &fitter->earlier, &places[child].traits,
		              child);
	for (uint32_t i = 0; i < item->child_count; i++) {
		uint32_t child = outline->order.items[item->first_child + i];
		add_candidate(fitter, &fitter->later,
		              &outline->items[child].traits, child);
	}
}

static void fit_children(struct fitter *fitter, uint32_t id)
{
	uint32_t parent = fitter->places[id];

	list_candidates(fitter, id);
	pair_candidates(&fitter->earlier, &fitter->later);

	uint32_t last = fitter->earlier.list.count
	                        ? VECTOR_LAST(&fitter->earlier.list)->id
	                        : NONE;
	FOR_EACH (child, &fitter->later.list) {
		if (child->partner == NONE && child->thresholded &&
		    fitter->intervals->lengths.count > 0) {
			fitter->outline.items[child->id].absorbed = true;
			fitter->intervals->absorbed = true;
		} else if (child->partner == NONE) {
			child->partner = add_place(fitter, child->id, parent);

			struct place *places = fitter->intervals->places.items;
			if (last == NONE)
				places[parent].first_child = child->partner;
			else
				places[last].next_sibling = child->partner;
			last = child->partner;
		}
		fitter->places[child->id] = child->partner;
	}
}

void note_beginning(struct intervals *intervals, struct detour beginning)
{
	struct place *place =
		&intervals->places.items[beginning.interval / SIDE_COUNT];
	enum side side = beginning.interval % SIDE_COUNT;

	if (!place->has[side])
		place->follows[side] = beginning.follows;
	else if (place->follows[side] != beginning.follows)
		VECTOR_PUSH(&intervals->detours, beginning);
	place->has[side] = true;
}

static void record_interval(struct fitter *fitter, uint32_t id, enum side side)
{
	struct intervals *intervals = fitter->intervals;
	const struct item *item = &fitter->outline.items[id];
	uint32_t interval = fitter->places[id] * SIDE_COUNT + side;
	uint32_t run = (uint32_t)intervals->lengths.count - 1;
	uint32_t follows = item->follows[side] == NONE
	                           ? NONE
	                           : fitter->places[item->follows[side]];

	note_beginning(intervals, (struct detour){ interval, follows, run });
	if (interval < intervals->first_count)
		(*VECTOR_LAST(&intervals->lengths))[interval] =
			item->intervals[side];
}

static void record_run(struct fitter *fitter)
{
	struct intervals *intervals = fitter->intervals;

	if (intervals->lengths.count == 0)
		intervals->first_count = intervals->places.count * SIDE_COUNT;

	int64_t *lengths = ALLOCATE(int64_t, intervals->first_count);
	for (size_t i = 0; i < intervals->first_count; i++)
		lengths[i] = UNKNOWN;
	VECTOR_PUSH(&intervals->lengths, lengths);

	FOR_EACH (id, &fitter->outline.order) {
		if (fitter->places[*id] == NONE)
			continue;

		struct place *place =
			&intervals->places.items[fitter->places[*id]];
		if (++place->runs == intervals->lengths.count)
			place->turn = place->runs;
		for (enum side side = 0; side < SIDE_COUNT; side++) {
			if (known(fitter->outline.items[*id].intervals[side]))
				record_interval(fitter, *id, side);
		}
	}
}

/* A skewed profile can hold a trace's phase in one run and not in the next. */
static void note_sifted_names(struct intervals *intervals,
                              const struct run *run)
{
	FOR_EACH (phase, &run->phases) {
		if (phase->thresholded || (phase->summed && run->traced) ||
		    (phase->parent != NONE &&
		     run->phases.items[phase->parent].thresholded))
			map_put(&intervals->thresholded, phase_name_key(phase),
			        true);
	}
}

void intervals_add(struct intervals *intervals, const struct run *run,
                   bool by_counter)
{
	struct fitter fitter = { .intervals = intervals,
		                 .outline = outline_of(run, by_counter) };

	fitter.places = ALLOCATE(uint32_t, fitter.outline.root + 1);
	for (uint32_t id = 0; id < fitter.outline.root; id++)
		fitter.places[id] = NONE;
	if (intervals->places.count == 0)
		add_place(&fitter, fitter.outline.root, NONE);
	note_sifted_names(intervals, run);
	FOR_EACH (id, &fitter.outline.order) {
		if (fitter.places[*id] != NONE &&
		    fitter.outline.items[*id].child_count > 0)
			fit_children(&fitter, *id);
	}
	outline_cut(&fitter.outline);
	record_run(&fitter);

	free(fitter.places);
	outline_release(&fitter.outline);
	VECTOR_RELEASE(&fitter.earlier.list);
	VECTOR_RELEASE(&fitter.later.list);
	buffer_release(&fitter.label);
}

void intervals_release(struct intervals *intervals)
{
	FOR_EACH (lengths, &intervals->lengths)
		free(*lengths);
	VECTOR_RELEASE(&intervals->lengths);
	VECTOR_RELEASE(&intervals->detours);
	VECTOR_RELEASE(&intervals->places);
	map_release(&intervals->thresholded);
	pool_release(&intervals->strings);
}
