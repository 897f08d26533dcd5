/*
 * Builds the tree by going through the events in order of time. Most images
 * name the spawn that made them. The others, and all reaps and samples, give
 * only a pid, which means whichever life had it at that moment.
 */

#include "base/hash.h"
#include "trace/sampled.h"

static uint64_t shell_key(uint32_t parent_life, unsigned method,
                          uint32_t handle)
{
	return hash_combine(hash_combine(parent_life, handle), method);
}

static uint64_t command_key(uint32_t parent_life, const char *command)
{
	return hash_combine(parent_life, (uintptr_t)command);
}

/* The image with this id if it is in the tree already, or NONE. */
static uint32_t image_named(struct tree *tree, uint64_t id)
{
	struct evidence *evidence = tree->evidence;
	uint32_t index = map_get(&evidence->images_by_id, id);

	if (index != NONE && image_at(evidence, index)->life != NONE)
		return index;

	/* A fork that has written no START goes by the name of its spawn. */
	uint32_t life = map_get(&evidence->lives_by_spawn, id);
	return life != NONE && life_at(evidence, life)->expected
	               ? tree_image_of(tree, life)
	               : NONE;
}

static bool is_launcher(const struct evidence *evidence, uint64_t id)
{
	return evidence->run->launched && id == evidence->begin.stamp.process;
}

static bool is_absent(const struct evidence *evidence, uint64_t id)
{
	uint32_t index = map_get(&evidence->images_by_id, id);

	return id && !is_launcher(evidence, id) &&
	       (index == NONE ||
	        image_at(evidence, index)->witness == WITNESS_NONE);
}

static void set_parent(struct tree *tree, uint32_t life, uint64_t parent_id)
{
	struct evidence *evidence = tree->evidence;
	uint32_t parent = image_named(tree, parent_id);
	uint32_t space = tree->launcher_space;

	if (parent != NONE)
		space = life_at(evidence, image_at(evidence, parent)->life)
		                ->space;
	else if (is_launcher(evidence, parent_id))
		evidence->command = life;
	tree_set_parent(tree, life, parent);
	life_at(evidence, life)->space = space;
	life_at(evidence, life)->parent_is_absent =
		parent == NONE && is_absent(evidence, parent_id);
}

static void replay_spawn(struct tree *tree, uint32_t index)
{
	struct evidence *evidence = tree->evidence;
	struct life *life = life_at(evidence, index);

	set_parent(tree, index, life->parent_id);
	if (life->method < PT_BY_SYSTEM) {
		tree_give_pid(tree, life->space, life->child, index);
	} else if (life->parent != NONE) {
		uint32_t parent = image_at(evidence, life->parent)->life;
		uint64_t key = command_key(parent, life->command);

		map_put(&tree->shells,
		        shell_key(parent, life->method, life->child), index);
		life->next_waiting = map_get(&tree->shells, key);
		map_put(&tree->shells, key, index);
	}
}

/* The life that a system or popen of `parent` began for this shell, or NONE. */
static uint32_t claim_shell(struct tree *tree, uint32_t parent,
                            const char *const *argv)
{
	while (argv[0] && argv[1])
		argv++;

	uint64_t key = command_key(parent, *argv);
	uint32_t index = map_get(&tree->shells, key);
	while (index != NONE) {
		struct life *life = life_at(tree->evidence, index);
		uint32_t claimed = index;

		index = life->next_waiting;
		life->next_waiting = NONE;
		map_put(&tree->shells, key, index);
		if (life->last == NONE && life->reap == NONE)
			return claimed;
	}
	return NONE;
}

/*
 * Whether the life's last image is one process with this one: a fork that did
 * nothing but exec, or what somebody else took the new image to be.
 */
static bool is_prelude(const struct evidence *evidence, const struct life *life,
                       const struct process *process)
{
	const struct process *last = process_at(evidence, life->last);
	const struct image *image = image_at(evidence, life->last);

	if (last->forked)
		return !image->has_children || process->forked;
	return image->witness == WITNESS_SPAWN ||
	       (image->witness != WITNESS_ITSELF && last->exe == process->exe);
}

static void join(struct tree *tree, uint32_t life, uint32_t index)
{
	struct evidence *evidence = tree->evidence;

	if (life_at(evidence, life)->last != NONE &&
	    is_prelude(evidence, life_at(evidence, life),
	               process_at(evidence, index)))
		tree_supersede(tree, life, index);
	else
		tree_append(tree, life, index);
}

/* Whether an image with the life's pid was exec'd by it, or merely reuses it.
 */
static bool continues(const struct tree *tree, uint32_t life_index,
                      uint32_t parent_life)
{
	const struct evidence *evidence = tree->evidence;
	const struct life *life = life_at(evidence, life_index);

	if (life->last == NONE)
		return true;
	if (parent_life == NONE)
		return image_at(evidence, life->last)->witness !=
		               WITNESS_ITSELF ||
		       known(image_at(evidence, life->last)->end_ns);
	return life->parent != NONE &&
	       image_at(evidence, heir_of(evidence, life->parent))->life ==
	               parent_life;
}

/* For an image that was told nothing, or of a parent that left no record. */
static uint32_t life_by_pids(struct tree *tree, uint32_t index)
{
	struct evidence *evidence = tree->evidence;
	struct process process = *process_at(evidence, index);
	uint32_t origin_index = image_at(evidence, index)->origin;
	uint32_t space = tree->launcher_space, parent_pid = 0;

	if (origin_index != NONE) {
		const struct origin *origin =
			&evidence->origins.items[origin_index];
		space = tree_space(tree, origin->host,
		                   origin->record.pid_namespace);
		parent_pid = origin->record.parent_pid;
	}

	uint32_t life = tree_running(tree, space, (uint32_t)process.pid,
	                             process.start_ns);
	uint32_t parent = tree_life_with(tree, space, parent_pid);
	if (life != NONE && continues(tree, life, parent))
		return life;

	life = parent == NONE ? NONE : claim_shell(tree, parent, process.argv);
	if (life == NONE)
		life = tree_add_life(tree, process.start_ns, space, parent_pid);
	return life;
}

/*
 * A handoff passes unseen through a program that we wrongly took for one that
 * we can enter, and reaches each of its children.
 */
static bool was_meant_for(const struct evidence *evidence,
                          const struct life *life,
                          const struct process *process)
{
	if (life->last != NONE &&
	    image_at(evidence, life->last)->witness != WITNESS_SPAWN)
		return false;
	return !life->spawned || life->method != PT_BY_SPAWN ||
	       life->child == (uint32_t)process->pid || process->pid == 1;
}

/* For an image that was told its parent. NONE if that is not in the trace. */
static uint32_t life_by_handoff(struct tree *tree, uint32_t index)
{
	struct evidence *evidence = tree->evidence;
	uint64_t parent_id = image_at(evidence, index)->parent_id;
	int64_t spawn_ns = process_at(evidence, index)->start_ns;

	if (process_at(evidence, index)->in_place) {
		uint32_t replaced = image_named(tree, parent_id);
		return replaced == NONE ? NONE
		                        : image_at(evidence, replaced)->life;
	}

	uint32_t fresh = (uint32_t)evidence->lives.count;
	uint32_t life = map_get_or_put(&evidence->lives_by_spawn,
	                               stamp_key(parent_id, spawn_ns), fresh);
	if (life == fresh) {
		evidence_add_life(evidence, spawn_ns);
		life_at(evidence, life)->parent_id = parent_id;
		set_parent(tree, life, parent_id);
		return life;
	}
	if (was_meant_for(evidence, life_at(evidence, life),
	                  process_at(evidence, index)))
		return life;

	uint32_t parent = tree_image_of(tree, life);
	evidence_add_life(evidence, process_at(evidence, index)->end_ns);
	tree_set_parent(tree, fresh, parent);
	life_at(evidence, fresh)->space = life_at(evidence, life)->space;
	return fresh;
}

static bool is_cancelled(const struct evidence *evidence, uint64_t id,
                         int64_t time_ns)
{
	return map_get(&evidence->cancelled, stamp_key(id, time_ns)) != NONE;
}

static void replay_start(struct tree *tree, uint32_t index)
{
	struct evidence *evidence = tree->evidence;
	struct image *image = image_at(evidence, index);

	if (is_cancelled(evidence, image->id,
	                 process_at(evidence, index)->end_ns))
		return;
	if (is_cancelled(evidence, image->id, image->end_ns)) {
		image->end_ns = UNKNOWN;
		process_at(evidence, index)->exit_code = -1;
		process_at(evidence, index)->max_rss_bytes = UNKNOWN;
	}

	uint32_t origin_index = image->origin;
	uint32_t life = image->parent_id ? life_by_handoff(tree, index) : NONE;
	if (life == NONE) {
		bool absent = is_absent(evidence,
		                        image_at(evidence, index)->parent_id);

		life = life_by_pids(tree, index);
		life_at(evidence, life)->parent_is_absent |= absent;
	}
	join(tree, life, index);

	struct life *joined = life_at(evidence, life);
	if (origin_index != NONE) {
		const struct origin *origin =
			&evidence->origins.items[origin_index];
		joined->space = tree_space(tree, origin->host,
		                           origin->record.pid_namespace);
	}
	/* After setns, a child's pid is one of a namespace that we cannot name.
	 */
	uint32_t pid = (uint32_t)process_at(evidence, index)->pid;
	if (!joined->spawned || joined->command || origin_index != NONE)
		tree_give_pid(tree, joined->space, pid, life);
}

static void replay_reap(struct tree *tree, uint32_t index)
{
	struct evidence *evidence = tree->evidence;
	const struct pt_reap *reap = &evidence->reaps.items[index];
	uint32_t reaper = image_named(tree, reap->stamp.process);
	uint32_t parent =
		reaper == NONE ? NONE : image_at(evidence, reaper)->life;
	uint32_t life;

	if (reap->flags & (PT_FROM_SYSTEM | PT_FROM_PCLOSE)) {
		unsigned method = reap->flags & PT_FROM_SYSTEM ? PT_BY_SYSTEM
		                                               : PT_BY_POPEN;
		life = map_get(&tree->shells,
		               shell_key(parent, method, reap->child));
	} else {
		uint32_t space = parent == NONE
		                         ? tree->launcher_space
		                         : life_at(evidence, parent)->space;
		life = tree_life_with(tree, space, reap->child);
		tree_give_pid(tree, space, reap->child, NONE);
	}
	if (life != NONE && life_at(evidence, life)->reap == NONE)
		life_at(evidence, life)->reap = index;
}

/* An exec that did not fail led to some program, though it left no record. */
static void complete_life(struct tree *tree, uint32_t life)
{
	struct evidence *evidence = tree->evidence;
	struct image last = *image_at(evidence, tree_image_of(tree, life));

	if (!known(last.end_ns) || last.ending != PT_EXECUTING)
		return;

	uint32_t index = evidence_add_image(evidence, WITNESS_SPAWN);
	struct process *process = process_at(evidence, index);
	process->start_ns = last.end_ns;
	process->pid = process_at(evidence, life_at(evidence, life)->last)->pid;
	process->opaque = true;
	tree_append(tree, life, index);
}

static void replay_event(struct tree *tree, struct keyed event)
{
	switch (event.key % EVENT_KINDS) {
	case EVENT_SPAWN:
		replay_spawn(tree, event.index);
		break;
	case EVENT_START:
		replay_start(tree, event.index);
		break;
	case EVENT_SIGHTING:
		replay_sighting(tree, event.index);
		break;
	case EVENT_SAMPLE:
		replay_sample(tree, event.index, event.key / EVENT_KINDS);
		break;
	default:
		replay_reap(tree, event.index);
	}
}

void evidence_replay(struct evidence *evidence)
{
	struct tree tree = { .evidence = evidence };

	if (evidence->run->launched)
		tree.launcher_space = tree_space(&tree, evidence->run->host,
		                                 evidence->begin.pid_namespace);

	sort_by_key(evidence->events.items, evidence->events.count);
	FOR_EACH (event, &evidence->events)
		replay_event(&tree, *event);
	for (uint32_t life = 0; life < evidence->lives.count; life++)
		complete_life(&tree, life);

	VECTOR_RELEASE(&evidence->events);
	map_release(&evidence->lives_by_spawn);
	map_release(&tree.spaces);
	map_release(&tree.living);
	map_release(&tree.shells);
	map_release(&tree.parentless);
}
