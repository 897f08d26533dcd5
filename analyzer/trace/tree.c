#include "trace/tree.h"

#include "base/hash.h"

static uint64_t pid_key(uint32_t pidns, uint32_t pid)
{
	return (uint64_t)pidns << 32 | pid;
}

uint32_t tree_pidns(struct pid_tree *tree, const char *host, uint64_t inode)
{
	uint64_t unnamed = hash_combine((uintptr_t)host, 0);
	uint32_t pidns = map_get_or_put(&tree->pidns_ids,
	                                hash_combine((uintptr_t)host, inode),
	                                (uint32_t)tree->pidns_ids.count);

	/* Without /proc the inode is 0: assume the host's first namespace. */
	map_get_or_put(&tree->pidns_ids, unnamed, pidns);
	return pidns;
}

uint32_t tree_find_pid(const struct pid_tree *tree, uint32_t pidns,
                       uint32_t pid)
{
	return map_get(&tree->by_pid, pid_key(pidns, pid));
}

void tree_give_pid(struct pid_tree *tree, uint32_t pidns, uint32_t pid,
                   uint32_t lifetime)
{
	map_put(&tree->by_pid, pid_key(pidns, pid), lifetime);
}

void tree_append(struct pid_tree *tree, uint32_t lifetime_id, uint32_t index)
{
	struct trace_state *state = tree->state;
	struct pid_lifetime *lifetime = lifetime_at(state, lifetime_id);
	struct process *process = process_at(state, index);

	image_at(state, index)->lifetime = lifetime_id;
	process->in_place = lifetime->last != NONE;
	if (process->in_place) {
		process->parent = lifetime->last;
		process_at(state, lifetime->last)->successor = index;
	} else {
		lifetime->first = index;
	}
	lifetime->last = index;
}

void tree_supersede(struct pid_tree *tree, uint32_t lifetime_id, uint32_t index)
{
	struct trace_state *state = tree->state;
	struct pid_lifetime *lifetime = lifetime_at(state, lifetime_id);
	struct image *old = image_at(state, lifetime->last);
	const struct process *guess = process_at(state, lifetime->last);

	VECTOR_PUSH(&state->superseded,
	            (struct keyed){ (int64_t)old->id, index });
	old->superseded_by = index;
	old->lifetime = NONE;
	image_at(state, index)->latest = old->latest;
	process_at(state, index)->start_ns = guess->start_ns;
	lifetime->last = guess->in_place ? guess->parent : NONE;
	tree_append(tree, lifetime_id, index);
}

uint32_t tree_image_of(struct pid_tree *tree, uint32_t lifetime_id)
{
	struct trace_state *state = tree->state;
	const struct pid_lifetime *lifetime = lifetime_at(state, lifetime_id);

	if (lifetime->last != NONE)
		return lifetime->last;

	uint32_t index = state_add_image(state, SOURCE_SPAWN);
	struct process *process = process_at(state, index);
	process->start_ns = lifetime->start_ns;
	process->forked = lifetime->method <= PT_BY_VFORK;
	process->opaque = !process->forked;
	if (lifetime->command) {
		const char *argv[] = { "sh", "-c", lifetime->command };
		process->argv = process->args =
			run_strings(state->run, argv, COUNT_OF(argv));
		process->exe = pool_intern(&state->run->strings, "/bin/sh");
	} else {
		process->pid = (int32_t)lifetime->child;
	}
	tree_append(tree, lifetime_id, index);
	return index;
}

static bool has_exited(const struct trace_state *state, uint32_t lifetime,
                       int64_t time_ns)
{
	uint32_t last = lifetime_at(state, lifetime)->last;
	const struct image *image = last == NONE ? NULL : image_at(state, last);

	return image && known(image->end_ns) && image->end_ns <= time_ns &&
	       image->ending == PT_EXITING;
}

uint32_t tree_running(const struct pid_tree *tree, uint32_t pidns, uint32_t pid,
                      int64_t time_ns)
{
	uint32_t lifetime = tree_find_pid(tree, pidns, pid);

	return lifetime == NONE || has_exited(tree->state, lifetime, time_ns)
	               ? NONE
	               : lifetime;
}

void tree_set_parent(struct pid_tree *tree, uint32_t lifetime, uint32_t image)
{
	lifetime_at(tree->state, lifetime)->parent = image;
	lifetime_at(tree->state, lifetime)->in_tree = true;
	if (image != NONE)
		image_at(tree->state, image)->has_children = true;
}

uint32_t tree_add_lifetime(struct pid_tree *tree, int64_t start_ns,
                           uint32_t pidns, uint32_t parent_pid)
{
	struct trace_state *state = tree->state;
	uint32_t parent_lifetime =
		tree_running(tree, pidns, parent_pid, start_ns);
	uint32_t parent = parent_lifetime == NONE
	                          ? NONE
	                          : tree_image_of(tree, parent_lifetime);
	uint32_t index = state_add_lifetime(state, start_ns);
	struct pid_lifetime *lifetime = lifetime_at(state, index);

	tree_set_parent(tree, index, parent);
	lifetime->pidns = pidns;
	if (parent == NONE && pidns == tree->launcher_pidns) {
		lifetime->next_waiting = map_get(&tree->parentless, parent_pid);
		map_put(&tree->parentless, parent_pid, index);
	}
	return index;
}
