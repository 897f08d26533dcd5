#include "trace/order.h"

#include "base/memory.h"

/* In `ranks`: not reached yet is NONE; this is on the way up from a child. */
#define CLIMBING (NONE - 1)

struct ordering {
	struct evidence *evidence;
	uint32_t *ranks; /* the new index of each image */
	VECTOR(struct keyed) order;
	VECTOR(uint32_t) path;
	size_t strangers;
};

/*
 * A daemon that an earlier run left goes on appending to the same path. Where
 * no record was lost, only its children name a parent that is not there.
 */
static bool is_stranger(const struct evidence *evidence, uint32_t index)
{
	const struct run *run = evidence->run;
	uint32_t parent = process_at(evidence, index)->parent;
	if (parent != NONE)
		return image_at(evidence, parent)->life == NONE;

	const struct image *image = image_at(evidence, index);
	return evidence->command != NONE && run->damaged_bytes == 0 &&
	       run->notes.count == 0 && image->life != evidence->command &&
	       life_at(evidence, image->life)->parent_is_absent;
}

/* Under `run`, an image that loaded the library unannounced is still its work.
 */
static uint32_t parent_of_life(const struct evidence *evidence, uint32_t index)
{
	const struct life *life = life_at(evidence, index);

	if (life->parent != NONE || life->parent_id || life->parent_is_absent ||
	    evidence->command == NONE || index == evidence->command)
		return heir_of(evidence, life->parent);
	return life_at(evidence, evidence->command)->last;
}

static void place_first_images(struct evidence *evidence)
{
	for (uint32_t index = 0; index < evidence->lives.count; index++) {
		const struct life *life = life_at(evidence, index);
		struct process *first = process_at(evidence, life->first);

		first->parent = parent_of_life(evidence, index);
		first->start_ns = life->start_ns;
	}
}

/* Lists the image after its ancestors, none of which may start later. */
static void list_with_ancestors(struct ordering *ordering, uint32_t index)
{
	struct evidence *evidence = ordering->evidence;
	uint32_t *ranks = ordering->ranks;

	for (; index != NONE && ranks[index] == NONE;
	     index = process_at(evidence, index)->parent) {
		ranks[index] = CLIMBING;
		VECTOR_PUSH(&ordering->path, index);
	}

	while (ordering->path.count > 0) {
		index = ordering->path.items[--ordering->path.count];
		struct process *process = process_at(evidence, index);

		/* Only a damaged trace has an image among its own ancestors. */
		if (process->parent != NONE &&
		    ranks[process->parent] == CLIMBING) {
			process->parent = NONE;
			process->in_place = false;
		}
		if (process->parent != NONE)
			process->start_ns =
				MAX(process->start_ns,
			            process_at(evidence, process->parent)
			                    ->start_ns);
		ranks[index] = 0;
		if (is_stranger(evidence, index)) {
			image_at(evidence, index)->life = NONE;
			ordering->strangers++;
			continue;
		}
		VECTOR_PUSH(&ordering->order,
		            (struct keyed){ process->start_ns, index });
	}
}

/* The images that are not in the tree rank last. */
static void rank_images(struct ordering *ordering)
{
	struct evidence *evidence = ordering->evidence;
	uint32_t count = (uint32_t)evidence->images.count, rank = 0;

	memset(ordering->ranks, 0xff, count * sizeof *ordering->ranks);
	for (uint32_t index = 0; index < count; index++) {
		if (image_at(evidence, index)->life != NONE)
			list_with_ancestors(ordering, index);
	}

	sort_by_key(ordering->order.items, ordering->order.count);
	FOR_EACH (item, &ordering->order)
		ordering->ranks[item->index] = rank++;
	for (uint32_t index = 0; index < count; index++) {
		if (image_at(evidence, index)->life == NONE)
			ordering->ranks[index] = rank++;
	}
}

static void renumber(const struct ordering *ordering, uint32_t *index)
{
	if (*index != NONE)
		*index = ordering->ranks[heir_of(ordering->evidence, *index)];
	if (*index >= ordering->order.count)
		*index = NONE;
}

static void renumber_samples(const struct ordering *ordering)
{
	struct run *run = ordering->evidence->run;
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
	struct evidence *evidence = ordering->evidence;

	FOR_EACH (process, &evidence->run->processes)
		renumber(ordering, &process->parent);
	renumber_samples(ordering);
	FOR_EACH (image, &evidence->superseded)
		renumber(ordering, &image->index);
	FOR_EACH (life, &evidence->lives) {
		renumber(ordering, &life->first);
		renumber(ordering, &life->last);
	}
}

#define SWAP(a, b)                                                             \
	do {                                                                   \
		typeof(a) swapped = (a);                                       \
		(a) = (b);                                                     \
		(b) = swapped;                                                 \
	} while (0)

/* In place: a second copy of a million processes would double the peak. */
static void move_to_ranks(struct evidence *evidence, uint32_t *ranks)
{
	for (uint32_t index = 0; index < evidence->images.count; index++) {
		while (ranks[index] != index) {
			uint32_t to = ranks[index];
			SWAP(*image_at(evidence, index),
			     *image_at(evidence, to));
			SWAP(*process_at(evidence, index),
			     *process_at(evidence, to));
			SWAP(ranks[index], ranks[to]);
		}
	}
}

void order_images(struct evidence *evidence)
{
	struct ordering ordering = {
		.evidence = evidence,
		.ranks = ALLOCATE(uint32_t, evidence->images.count),
	};

	place_first_images(evidence);
	rank_images(&ordering);
	renumber_references(&ordering);
	move_to_ranks(evidence, ordering.ranks);
	evidence->images.count = ordering.order.count;
	evidence->run->processes.count = ordering.order.count;
	run_link_processes(evidence->run);
	if (ordering.strangers > 0)
		run_note(evidence->run,
		         "Left out: %zu processes of a daemon that an earlier "
		         "run started.",
		         ordering.strangers);

	free(ordering.ranks);
	VECTOR_RELEASE(&ordering.order);
	VECTOR_RELEASE(&ordering.path);
}
