#include "trace/sampled.h"

/* The kernel gives the time of a birth in ticks of 10 ms. */
#define BIRTH_TOLERANCE (20 * MILLISECOND)

/* Traced children can load the library before the sampler meets their parent.
 */
static void adopt_children(struct tree *tree, uint32_t life_index, uint32_t pid)
{
	struct evidence *evidence = tree->evidence;
	struct life *life = life_at(evidence, life_index);
	int64_t earliest = life->start_ns - BIRTH_TOLERANCE;
	uint32_t next = map_get(&tree->parentless, pid);

	map_put(&tree->parentless, pid, NONE);
	while (next != NONE) {
		struct life *child = life_at(evidence, next);
		if (next != life_index && child->start_ns >= earliest) {
			tree_set_parent(tree, next, life->last);
			life->start_ns = MIN(life->start_ns, child->start_ns);
		}
		next = child->next_waiting;
	}
}

static void add_sighted_life(struct tree *tree, const struct sighting *sighting)
{
	const struct pt_sighting *record = &sighting->record;
	int64_t born_ns = bounded(MIN(record->born_ns, record->stamp.time_ns));
	uint32_t life = tree_add_life(tree, born_ns, tree->launcher_space,
	                              record->parent_pid);

	process_at(tree->evidence, sighting->image)->approximate = true;
	tree_append(tree, life, sighting->image);
	tree_give_pid(tree, tree->launcher_space, record->pid, life);
	adopt_children(tree, life, record->pid);
}

static bool runs_same_file(const struct evidence *evidence, uint32_t image,
                           const struct process *seen)
{
	image = heir_of(evidence, image);
	return image != NONE && process_at(evidence, image)->exe == seen->exe;
}

/* The sampler may have looked just before an exec, and reported after it. */
static bool tells_nothing_new(const struct evidence *evidence,
                              const struct life *life,
                              const struct process *seen)
{
	if (seen->forked || !seen->exe)
		return true;
	if (life->last == NONE)
		return life->method <= PT_BY_VFORK &&
		       runs_same_file(evidence, life->parent, seen);

	const struct process *last = process_at(evidence, life->last);
	enum witness witness = image_at(evidence, life->last)->witness;
	if (witness == WITNESS_ITSELF)
		return true;
	if (witness == WITNESS_PARENT &&
	    runs_same_file(evidence,
	                   last->in_place ? last->parent : life->parent, seen))
		return true;
	return !last->forked && last->exe == seen->exe;
}

/* A life that nobody saw end may have left its pid to another. */
static bool is_another(const struct life *life,
                       const struct pt_sighting *record)
{
	return bounded(record->born_ns) > life->start_ns + SECOND;
}

void replay_sighting(struct tree *tree, uint32_t index)
{
	struct evidence *evidence = tree->evidence;
	const struct sighting *sighting = &evidence->sightings.items[index];
	const struct pt_sighting *record = &sighting->record;
	struct process *seen = process_at(evidence, sighting->image);

	if (record->image) {
		uint32_t image =
			map_get(&evidence->images_by_id, record->image);
		if (image != NONE)
			tree_give_pid(tree, tree->launcher_space, record->pid,
			              image_at(evidence, image)->life);
		return;
	}

	uint32_t life_index =
		tree_life_with(tree, tree->launcher_space, record->pid);
	if (life_index == NONE ||
	    is_another(life_at(evidence, life_index), record)) {
		add_sighted_life(tree, sighting);
		return;
	}

	const struct life *life = life_at(evidence, life_index);
	if (tells_nothing_new(evidence, life, seen))
		return;

	seen->start_ns = bounded(record->stamp.time_ns);
	seen->approximate = !life->spawned;
	if (life->last != NONE &&
	    (process_at(evidence, life->last)->forked ||
	     image_at(evidence, life->last)->witness == WITNESS_SPAWN))
		tree_supersede(tree, life_index, sighting->image);
	else
		tree_append(tree, life_index, sighting->image);
}

static struct watch *watch_of(struct evidence *evidence, uint32_t index)
{
	struct image *image = image_at(evidence, index);

	if (image->watch == NONE) {
		image->watch = (uint32_t)evidence->watches.count;
		VECTOR_PUSH(
			&evidence->watches,
			(struct watch){ UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN });
	}
	return &evidence->watches.items[image->watch];
}

void replay_sample(struct tree *tree, uint32_t index, int64_t time_ns)
{
	struct evidence *evidence = tree->evidence;
	const struct pt_sample *sample = &evidence->samples.items[index];
	uint32_t life = tree_life_with(tree, tree->launcher_space, sample->pid);
	if (life == NONE)
		return;

	uint32_t image = tree_image_of(tree, life);
	struct watch *watch = watch_of(evidence, image);
	if (known(watch->gone_ns))
		return;
	if (sample->flags & PT_GONE) {
		watch->gone_ns = time_ns;
		return;
	}

	if (sample->cpu_ns != UINT64_MAX)
		watch->cpu_ns = bounded(sample->cpu_ns);
	if (sample->children_ms != PT_UNKNOWN)
		watch->children_ns = sample->children_ms * MILLISECOND;
	if (sample->peak_rss_kib != PT_UNKNOWN)
		watch->peak_rss_bytes = bytes_of_kib(sample->peak_rss_kib);
	if (sample->anonymous_kib != PT_UNKNOWN)
		VECTOR_PUSH(&evidence->run->samples,
		            (struct memory_sample){
				    time_ns,
				    bytes_of_kib(sample->anonymous_kib),
				    image });
}
