#include "trace/tree.h"

#include "base/hash.h"

static uint64_t pid_key(uint32_t space, uint32_t pid)
{
	return (uint64_t)space << 32 | pid;
}

uint32_t tree_space(struct tree *tree, const char *host, uint64_t inode)
{
	uint64_t unnamed = hash_combine((uintptr_t)host, 0);
	uint32_t space = map_get_or_put(&tree->spaces,
	                                hash_combine((uintptr_t)host, inode),
	                                (uint32_t)tree->spaces.count);

	/* Without /proc the inode is 0. The best guess is the host's first. */
	map_get_or_put(&tree->spaces, unnamed, space);
	return space;
}

uint32_t tree_life_with(const struct tree *tree, uint32_t space, uint32_t pid)
{
	return map_get(&tree->living, pid_key(space, pid));
}

void tree_give_pid(struct tree *tree, uint32_t space, uint32_t pid,
                   uint32_t life)
{
	map_put(&tree->living, pid_key(space, pid), life);
}

void tree_append(struct tree *tree, uint32_t life_index, uint32_t index)
{
	struct evidence *evidence = tree->evidence;
	struct life *life = life_at(evidence, life_index);
	struct process *process = process_at(evidence, index);

	image_at(evidence, index)->life = life_index;
	process->in_place = life->last != NONE;
	if (process->in_place) {
		process->parent = life->last;
		process_at(evidence, life->last)->successor = index;
	} else {
		life->first = index;
	}
	life->last = index;
}

void tree_supersede(struct tree *tree, uint32_t life_index, uint32_t index)
{
	struct evidence *evidence = tree->evidence;
	struct life *life = life_at(evidence, life_index);
	struct image *old = image_at(evidence, life->last);
	const struct process *guess = process_at(evidence, life->last);

	VECTOR_PUSH(&evidence->superseded,
	            (struct keyed){ (int64_t)old->id, index });
	old->heir = index;
	old->life = NONE;
	image_at(evidence, index)->watch = old->watch;
	process_at(evidence, index)->start_ns = guess->start_ns;
	life->last = guess->in_place ? guess->parent : NONE;
	tree_append(tree, life_index, index);
}

uint32_t tree_image_of(struct tree *tree, uint32_t life_index)
{
	struct evidence *evidence = tree->evidence;
	const struct life *life = life_at(evidence, life_index);

	if (life->last != NONE)
		return life->last;

	uint32_t index = evidence_add_image(evidence, WITNESS_SPAWN);
	struct process *process = process_at(evidence, index);
	process->start_ns = life->start_ns;
	process->forked = life->method <= PT_BY_VFORK;
	process->opaque = !process->forked;
	if (life->command) {
		const char *argv[] = { "sh", "-c", life->command };
		process->argv = process->args =
			run_strings(evidence->run, argv, COUNT_OF(argv));
		process->exe = pool_intern(&evidence->run->strings, "/bin/sh");
	} else {
		process->pid = (int32_t)life->child;
	}
	tree_append(tree, life_index, index);
	return index;
}

static bool has_exited(const struct evidence *evidence, uint32_t life,
                       int64_t time_ns)
{
	uint32_t last = life_at(evidence, life)->last;
	const struct image *image =
		last == NONE ? NULL : image_at(evidence, last);

	return image && known(image->end_ns) && image->end_ns <= time_ns &&
	       image->ending == PT_EXITING;
}

uint32_t tree_running(const struct tree *tree, uint32_t space, uint32_t pid,
                      int64_t time_ns)
{
	uint32_t life = tree_life_with(tree, space, pid);

	return life == NONE || has_exited(tree->evidence, life, time_ns) ? NONE
	                                                                 : life;
}

void tree_set_parent(struct tree *tree, uint32_t life, uint32_t image)
{
	life_at(tree->evidence, life)->parent = image;
	life_at(tree->evidence, life)->expected = true;
	if (image != NONE)
		image_at(tree->evidence, image)->has_children = true;
}

uint32_t tree_add_life(struct tree *tree, int64_t start_ns, uint32_t space,
                       uint32_t parent_pid)
{
	struct evidence *evidence = tree->evidence;
	uint32_t parent_life = tree_running(tree, space, parent_pid, start_ns);
	uint32_t parent =
		parent_life == NONE ? NONE : tree_image_of(tree, parent_life);
	uint32_t index = evidence_add_life(evidence, start_ns);
	struct life *life = life_at(evidence, index);

	tree_set_parent(tree, index, parent);
	life->space = space;
	if (parent == NONE && space == tree->launcher_space) {
		life->next_waiting = map_get(&tree->parentless, parent_pid);
		map_put(&tree->parentless, parent_pid, index);
	}
	return index;
}
