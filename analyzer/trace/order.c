#include "trace/order.h"

#include "base/memory.h"

/* In `ranks`, NONE means not visited, and this means on the current path. */
#define ON_PATH (NONE - 1)

struct ordering {
	struct trace_state *state;
	uint32_t *ranks; /* the new index of each image */
	VECTOR(struct keyed) order;
	VECTOR(uint32_t) path;
	size_t left_out;
};

/*
 * A daemon left by an earlier run keeps appending to the same path. If no
 * record was lost, only that daemon's children can name a parent that is not in
 * the trace.
 */
static bool is_from_earlier_run(const struct trace_state *state, uint32_t index)
{
	const struct run *run = state->run;
	uint32_t parent = process_at(state, index)->parent;
	if (parent != NONE)
		return image_at(state, parent)->lifetime == NONE;

	const struct image *image = image_at(state, index);
	return state->command != NONE && run->damaged_bytes == 0 &&
	       run->notes.count == 0 && image->lifetime != state->command &&
	       lifetime_at(state, image->lifetime)->parent_is_absent;
}

/* Under `run`, a process with no known parent goes under the command. */
static uint32_t parent_of(const struct trace_state *state, uint32_t index)
{
	const struct pid_lifetime *lifetime = lifetime_at(state, index);

	if (lifetime->parent != NONE || lifetime->parent_id ||
	    lifetime->parent_is_absent || state->command == NONE ||
	    index == state->command)
		return final_image(state, lifetime->parent);
	return lifetime_at(state, state->command)->last;
}

static void place_first_images(struct trace_state *state)
{
	for (uint32_t index = 0; index < state->lifetimes.count; index++) {
		const struct pid_lifetime *lifetime = lifetime_at(state, index);
		struct process *first = process_at(state, lifetime->first);

		first->parent = parent_of(state, index);
		first->start_ns = lifetime->start_ns;
	}
}

/* Lists the image after its ancestors, none of which may start later. */
static void list_with_ancestors(struct ordering *ordering, uint32_t index)
{
	struct trace_state *state = ordering->state;
	uint32_t *ranks = ordering->ranks;

	for (; index != NONE && ranks[index] == NONE;
	     index = process_at(state, index)->parent) {
		ranks[index] = ON_PATH;
		VECTOR_PUSH(&ordering->path, index);
	}

	while (ordering->path.count > 0) {
		index = ordering->path.items[--ordering->path.count];
		struct process *process = process_at(state, index);

		/* Only a damaged trace has an image among its own ancestors. */
		if (process->parent != NONE &&
		    ranks[process->parent] == ON_PATH) {
			process->parent = NONE;
			process->in_place = false;
		}
		if (process->parent != NONE)
			process->start_ns = MAX(
				process->start_ns,
				process_at(state, process->parent)->start_ns);
		ranks[index] = 0;
		if (is_from_earlier_run(state, index)) {
			image_at(state, index)->lifetime = NONE;
			ordering->left_out++;
			continue;
		}
		VECTOR_PUSH(&ordering->order,
		            (struct keyed){ process->start_ns, index });
	}
}

/* The images that are not in the tree rank last. */
static void rank_images(struct ordering *ordering)
{
	struct trace_state *state = ordering->state;
	uint32_t count = (uint32_t)state->images.count, rank = 0;

	memset(ordering->ranks, 0xff, count * sizeof *ordering->ranks);
	for (uint32_t index = 0; index < count; index++) {
		if (image_at(state, index)->lifetime != NONE)
			list_with_ancestors(ordering, index);
	}

	sort_by_key(ordering->order.items, ordering->order.count);
	FOR_EACH (item, &ordering->order)
		ordering->ranks[item->index] = rank++;
	for (uint32_t index = 0; index < count; index++) {
		if (image_at(state, index)->lifetime == NONE)
			ordering->ranks[index] = rank++;
	}
}

static void renumber(const struct ordering *ordering, uint32_t *index)
{
	if (*index != NONE)
		*index = ordering->ranks[final_image(ordering->state, *index)];
	if (*index >= ordering->order.count)
		*index = NONE;
}

static void renumber_samples(const struct ordering *ordering)
{
	struct run *run = ordering->state->run;
	size_t kept = 0;

	FOR_EACH (sample, &run->samples) {
		renumber(ordering, &sample->process);
		if (sample->process != NONE)
			run->samples.items[kept++] = *sample;
	}
	run->samples.count = kept;
}

static void renumber_references(const struct ordering *ordering)
{
	struct trace_state *state = ordering->state;

	FOR_EACH (process, &state->run->processes)
		renumber(ordering, &process->parent);
	renumber_samples(ordering);
	FOR_EACH (image, &state->superseded)
		renumber(ordering, &image->index);
	FOR_EACH (lifetime, &state->lifetimes) {
		renumber(ordering, &lifetime->first);
		renumber(ordering, &lifetime->last);
	}
}

#define SWAP(a, b)                                                             \
	do {                                                                   \
		typeof(a) swapped = (a);                                       \
		(a) = (b);                                                     \
		(b) = swapped;                                                 \
	} while (0)

/* In place: a second copy of a million processes would double the peak. */
static void move_to_ranks(struct trace_state *state, uint32_t *ranks)
{
	for (uint32_t index = 0; index < state->images.count; index++) {
		while (ranks[index] != index) {
			uint32_t to = ranks[index];
			SWAP(*image_at(state, index), *image_at(state, to));
			SWAP(*process_at(state, index), *process_at(state, to));
			SWAP(ranks[index], ranks[to]);
		}
	}
}

void order_images(struct trace_state *state)
{
	struct ordering ordering = {
		.state = state,
		.ranks = ALLOCATE(uint32_t, state->images.count),
	};

	place_first_images(state);
	rank_images(&ordering);
	renumber_references(&ordering);
	move_to_ranks(state, ordering.ranks);
	state->images.count = ordering.order.count;
	state->run->processes.count = ordering.order.count;
	run_link_processes(state->run);
	if (ordering.left_out > 0)
		run_note(state->run,
		         "Left out: %zu processes of a daemon that an earlier "
		         "run started.",
		         ordering.left_out);

	free(ordering.ranks);
	VECTOR_RELEASE(&ordering.order);
	VECTOR_RELEASE(&ordering.path);
}
