/*
 * Pass 2: builds the process tree by going through the events in time order.
 * Most images name the spawn that made them. Other images, and all reaps and
 * samples, give only a pid, which means whichever lifetime had that pid at that
 * moment.
 */

#include "base/hash.h"
#include "trace/sampled.h"

static uint64_t shell_key(uint32_t parent_lifetime, unsigned method,
                          uint32_t handle)
{
	return hash_combine(hash_combine(parent_lifetime, handle), method);
}

static uint64_t command_key(uint32_t parent_lifetime, const char *command)
{
	return hash_combine(parent_lifetime, (uintptr_t)command);
}

/* The image with this id if it is in the tree already, or NONE. */
static uint32_t image_named(struct pid_tree *tree, uint64_t id)
{
	struct trace_state *state = tree->state;
	uint32_t index = map_get(&state->images_by_id, id);

	if (index != NONE && image_at(state, index)->lifetime != NONE)
		return index;

	/* A fork that wrote no START has the id derived from its spawn. */
	uint32_t lifetime = map_get(&state->by_spawn, id);
	return lifetime != NONE && lifetime_at(state, lifetime)->in_tree
	               ? tree_image_of(tree, lifetime)
	               : NONE;
}

static bool is_absent(const struct trace_state *state, uint64_t id)
{
	uint32_t index = map_get(&state->images_by_id, id);

	return id && !is_launcher(state, id) &&
	       (index == NONE || image_at(state, index)->source == SOURCE_NONE);
}

static void set_parent(struct pid_tree *tree, uint32_t lifetime,
                       uint64_t parent_id)
{
	struct trace_state *state = tree->state;
	uint32_t parent = image_named(tree, parent_id);
	uint32_t pidns = tree->launcher_pidns;

	if (parent != NONE)
		pidns = lifetime_at(state, image_at(state, parent)->lifetime)
		                ->pidns;
	else if (is_launcher(state, parent_id))
		state->command = lifetime;
	tree_set_parent(tree, lifetime, parent);
	lifetime_at(state, lifetime)->pidns = pidns;
	lifetime_at(state, lifetime)->parent_is_absent =
		parent == NONE && is_absent(state, parent_id);
}

static void replay_spawn(struct pid_tree *tree, uint32_t index)
{
	struct trace_state *state = tree->state;
	struct pid_lifetime *lifetime = lifetime_at(state, index);

	set_parent(tree, index, lifetime->parent_id);
	if (lifetime->method < PT_BY_SYSTEM) {
		tree_give_pid(tree, lifetime->pidns, lifetime->child, index);
	} else if (lifetime->parent != NONE) {
		uint32_t parent = image_at(state, lifetime->parent)->lifetime;
		uint64_t key = command_key(parent, lifetime->command);

		map_put(&tree->shells,
		        shell_key(parent, lifetime->method, lifetime->child),
		        index);
		lifetime->next_waiting = map_get(&tree->shells, key);
		map_put(&tree->shells, key, index);
	}
}

/*
 * libc hides the pid of the shell behind system and popen, so match it by its
 * command. Returns the lifetime that `parent`'s call began, or NONE.
 */
static uint32_t match_shell(struct pid_tree *tree, uint32_t parent,
                            const char *const *argv)
{
	while (argv[0] && argv[1])
		argv++;

	uint64_t key = command_key(parent, *argv);
	for (uint32_t index; (index = map_get(&tree->shells, key)) != NONE;) {
		struct pid_lifetime *lifetime = lifetime_at(tree->state, index);

		map_put(&tree->shells, key, lifetime->next_waiting);
		lifetime->next_waiting = NONE;
		if (lifetime->last == NONE && lifetime->reap == NONE)
			return index;
	}
	return NONE;
}

/*
 * True if `process` should replace the lifetime's last image: that image is a
 * fork that only called exec, or a second-hand record of the same program.
 */
static bool should_supersede(const struct trace_state *state,
                             const struct pid_lifetime *lifetime,
                             const struct process *process)
{
	const struct process *last = process_at(state, lifetime->last);
	const struct image *image = image_at(state, lifetime->last);

	if (last->forked)
		return !image->has_children || process->forked;
	return image->source == SOURCE_SPAWN ||
	       (image->source != SOURCE_SELF && last->exe == process->exe);
}

static void join(struct pid_tree *tree, uint32_t lifetime, uint32_t index)
{
	struct trace_state *state = tree->state;

	if (lifetime_at(state, lifetime)->last != NONE &&
	    should_supersede(state, lifetime_at(state, lifetime),
	                     process_at(state, index)))
		tree_supersede(tree, lifetime, index);
	else
		tree_append(tree, lifetime, index);
}

/*
 * True if a new image with this lifetime's pid came from an exec in it, and
 * false if the pid was reused.
 */
static bool continues(const struct pid_tree *tree, uint32_t lifetime_id,
                      uint32_t parent_lifetime)
{
	const struct trace_state *state = tree->state;
	const struct pid_lifetime *lifetime = lifetime_at(state, lifetime_id);

	if (lifetime->last == NONE)
		return true;
	if (parent_lifetime == NONE)
		return image_at(state, lifetime->last)->source != SOURCE_SELF ||
		       known(image_at(state, lifetime->last)->end_ns);
	return lifetime->parent != NONE &&
	       image_at(state, final_image(state, lifetime->parent))
	                       ->lifetime == parent_lifetime;
}

/* For an image that got no handoff, or whose parent left no record. */
static uint32_t match_by_pid(struct pid_tree *tree, uint32_t index)
{
	struct trace_state *state = tree->state;
	struct process process = *process_at(state, index);
	const struct origin_record *origin = origin_of(state, index);
	uint32_t pidns = tree->launcher_pidns, parent_pid = 0;

	if (origin) {
		pidns = tree_pidns(tree, origin->host,
		                   origin->record.pid_namespace);
		parent_pid = origin->record.parent_pid;
	}

	uint32_t lifetime = tree_running(tree, pidns, (uint32_t)process.pid,
	                                 process.start_ns);
	uint32_t parent = tree_find_pid(tree, pidns, parent_pid);
	if (lifetime != NONE && continues(tree, lifetime, parent))
		return lifetime;

	lifetime =
		parent == NONE ? NONE : match_shell(tree, parent, process.argv);
	if (lifetime == NONE)
		lifetime = tree_add_lifetime(tree, process.start_ns, pidns,
		                             parent_pid);
	return lifetime;
}

/*
 * If a program that we expected to trace did not load the library, all of its
 * children inherit its handoff. Returns false for such a child.
 */
static bool was_meant_for(const struct trace_state *state,
                          const struct pid_lifetime *lifetime,
                          const struct process *process)
{
	if (lifetime->last != NONE &&
	    image_at(state, lifetime->last)->source != SOURCE_SPAWN)
		return false;
	return !lifetime->spawned || lifetime->method != PT_BY_SPAWN ||
	       lifetime->child == (uint32_t)process->pid || process->pid == 1;
}

/* For an image that got a handoff. NONE if its parent is not in the trace. */
static uint32_t match_by_handoff(struct pid_tree *tree, uint32_t index)
{
	struct trace_state *state = tree->state;
	uint64_t parent_id = image_at(state, index)->parent_id;
	int64_t spawn_ns = process_at(state, index)->start_ns;

	if (process_at(state, index)->in_place) {
		uint32_t replaced = image_named(tree, parent_id);
		return replaced == NONE ? NONE
		                        : image_at(state, replaced)->lifetime;
	}

	uint32_t fresh = (uint32_t)state->lifetimes.count;
	uint32_t lifetime = map_get_or_put(
		&state->by_spawn, stamp_key(parent_id, spawn_ns), fresh);
	if (lifetime == fresh) {
		state_add_lifetime(state, spawn_ns);
		lifetime_at(state, lifetime)->parent_id = parent_id;
		set_parent(tree, lifetime, parent_id);
		return lifetime;
	}
	if (was_meant_for(state, lifetime_at(state, lifetime),
	                  process_at(state, index)))
		return lifetime;

	uint32_t parent = tree_image_of(tree, lifetime);
	state_add_lifetime(state, process_at(state, index)->end_ns);
	tree_set_parent(tree, fresh, parent);
	lifetime_at(state, fresh)->pidns = lifetime_at(state, lifetime)->pidns;
	return fresh;
}

static bool is_cancelled(const struct trace_state *state, uint64_t id,
                         int64_t time_ns)
{
	return map_get(&state->cancelled, stamp_key(id, time_ns)) != NONE;
}

static void replay_start(struct pid_tree *tree, uint32_t index)
{
	struct trace_state *state = tree->state;
	struct image *image = image_at(state, index);

	if (is_cancelled(state, image->id, process_at(state, index)->end_ns))
		return;
	if (is_cancelled(state, image->id, image->end_ns)) {
		image->end_ns = UNKNOWN;
		process_at(state, index)->exit_code = -1;
		process_at(state, index)->max_rss_bytes = UNKNOWN;
	}

	const struct origin_record *origin = origin_of(state, index);
	uint32_t lifetime =
		image->parent_id ? match_by_handoff(tree, index) : NONE;
	if (lifetime == NONE) {
		bool absent =
			is_absent(state, image_at(state, index)->parent_id);

		lifetime = match_by_pid(tree, index);
		lifetime_at(state, lifetime)->parent_is_absent |= absent;
	}
	join(tree, lifetime, index);

	struct pid_lifetime *joined = lifetime_at(state, lifetime);
	if (origin)
		joined->pidns = tree_pidns(tree, origin->host,
		                           origin->record.pid_namespace);

	/* After setns, the child's pid belongs to an unknown namespace. */
	uint32_t pid = (uint32_t)process_at(state, index)->pid;
	if (!joined->spawned || joined->command || origin)
		tree_give_pid(tree, joined->pidns, pid, lifetime);
}

static void replay_reap(struct pid_tree *tree, uint32_t index)
{
	struct trace_state *state = tree->state;
	const struct pt_reap *reap = &state->reaps.items[index];
	uint32_t reaper = image_named(tree, reap->stamp.process);
	uint32_t parent =
		reaper == NONE ? NONE : image_at(state, reaper)->lifetime;
	uint32_t lifetime;

	if (reap->flags & (PT_FROM_SYSTEM | PT_FROM_PCLOSE)) {
		unsigned method = reap->flags & PT_FROM_SYSTEM ? PT_BY_SYSTEM
		                                               : PT_BY_POPEN;
		lifetime = map_get(&tree->shells,
		                   shell_key(parent, method, reap->child));
	} else {
		uint32_t pidns = parent == NONE
		                         ? tree->launcher_pidns
		                         : lifetime_at(state, parent)->pidns;
		lifetime = tree_find_pid(tree, pidns, reap->child);
		tree_give_pid(tree, pidns, reap->child, NONE);
	}
	if (lifetime != NONE && lifetime_at(state, lifetime)->reap == NONE)
		lifetime_at(state, lifetime)->reap = index;
}

/* Adds an opaque image after an exec whose new program left no record. */
static void complete_lifetime(struct pid_tree *tree, uint32_t lifetime)
{
	struct trace_state *state = tree->state;
	struct image last = *image_at(state, tree_image_of(tree, lifetime));

	if (!known(last.end_ns) || last.ending != PT_EXECUTING)
		return;

	uint32_t index = state_add_image(state, SOURCE_SPAWN);
	struct process *process = process_at(state, index);
	process->start_ns = last.end_ns;
	process->pid =
		process_at(state, lifetime_at(state, lifetime)->last)->pid;
	process->opaque = true;
	tree_append(tree, lifetime, index);
}

static void replay_event(struct pid_tree *tree, struct keyed event)
{
	switch (event.key % EVENT_KINDS) {
	case EVENT_SPAWN:
		replay_spawn(tree, event.index);
		break;
	case EVENT_START:
		replay_start(tree, event.index);
		break;
	case EVENT_SAMPLED_PROCESS:
		replay_sampled_process(tree, event.index);
		break;
	case EVENT_SAMPLE:
		replay_sample(tree, event.index, event.key / EVENT_KINDS);
		break;
	case EVENT_WAIT_SAMPLE:
		replay_wait_sample(tree, event.index);
		break;
	default:
		replay_reap(tree, event.index);
	}
}

void replay_events(struct trace_state *state)
{
	struct pid_tree tree = { .state = state };

	if (state->run->launched)
		tree.launcher_pidns = tree_pidns(&tree, state->run->host,
		                                 state->begin.pid_namespace);

	sort_by_key(state->events.items, state->events.count);
	FOR_EACH (event, &state->events)
		replay_event(&tree, *event);
	for (uint32_t lifetime = 0; lifetime < state->lifetimes.count;
	     lifetime++)
		complete_lifetime(&tree, lifetime);

	VECTOR_RELEASE(&state->events);
	map_release(&state->by_spawn);
	map_release(&tree.pidns_ids);
	map_release(&tree.by_pid);
	map_release(&tree.shells);
	map_release(&tree.parentless);
}
