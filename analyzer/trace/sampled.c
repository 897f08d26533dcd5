#include "trace/sampled.h"

#include "trace/machine.h"

/* The kernel gives a process's start time in ticks of 10 ms. */
#define BIRTH_TOLERANCE (20 * MILLISECOND)

/* Traced children may start before the sampler finds their untraced parent. */
static void adopt_children(struct pid_tree *tree, uint32_t lifetime_id,
                           uint32_t pid)
{
	struct trace_state *state = tree->state;
	struct pid_lifetime *lifetime = lifetime_at(state, lifetime_id);
	int64_t earliest = lifetime->start_ns - BIRTH_TOLERANCE;
	uint32_t next = map_get(&tree->parentless, pid);

	map_put(&tree->parentless, pid, NONE);
	while (next != NONE) {
		struct pid_lifetime *child = lifetime_at(state, next);
		if (next != lifetime_id && child->start_ns >= earliest) {
			tree_set_parent(tree, next, lifetime->last);
			lifetime->start_ns =
				MIN(lifetime->start_ns, child->start_ns);
		}
		next = child->next_waiting;
	}
}

static void add_sampled_lifetime(struct pid_tree *tree,
                                 const struct sampled_process *sampled)
{
	const struct pt_sampled_process *record = &sampled->record;
	int64_t born_ns = bounded(MIN(record->born_ns, record->stamp.time_ns));
	uint32_t lifetime = tree_add_lifetime(
		tree, born_ns, tree->launcher_pidns, record->parent_pid);

	process_at(tree->state, sampled->image)->approximate = true;
	tree_append(tree, lifetime, sampled->image);
	tree_give_pid(tree, tree->launcher_pidns, record->pid, lifetime);
	adopt_children(tree, lifetime, record->pid);
}

static bool runs_same_file(const struct trace_state *state, uint32_t image,
                           const struct process *seen)
{
	image = final_image(state, image);
	return image != NONE && process_at(state, image)->exe == seen->exe;
}

/* The sampler may have looked just before an exec, and reported after it. */
static bool tells_nothing_new(const struct trace_state *state,
                              const struct pid_lifetime *lifetime,
                              const struct process *seen)
{
	if (seen->forked || !seen->exe)
		return true;
	if (lifetime->last == NONE)
		return lifetime->method <= PT_BY_VFORK &&
		       runs_same_file(state, lifetime->parent, seen);

	const struct process *last = process_at(state, lifetime->last);
	enum image_source source = image_at(state, lifetime->last)->source;
	/* In a sandbox, an exec leaves no record. */
	if (source == SOURCE_SELF)
		return seen->opaque_cause != OPAQUE_SHUT_OUT ||
		       last->exe == seen->exe;
	if (source == SOURCE_PARENT &&
	    runs_same_file(state,
	                   last->in_place ? last->parent : lifetime->parent,
	                   seen))
		return true;
	return !last->forked && last->exe == seen->exe;
}

/* True if the pid was reused after an exit that nobody recorded. */
static bool pid_was_reused(const struct pid_lifetime *lifetime,
                           const struct pt_sampled_process *record)
{
	return bounded(record->born_ns) > lifetime->start_ns + SECOND;
}

void replay_sampled_process(struct pid_tree *tree, uint32_t index)
{
	struct trace_state *state = tree->state;
	const struct sampled_process *sampled =
		&state->sampled_processes.items[index];
	const struct pt_sampled_process *record = &sampled->record;
	struct process *seen = process_at(state, sampled->image);

	if (record->image) {
		uint32_t image = map_get(&state->images_by_id, record->image);
		if (image != NONE)
			tree_give_pid(tree, tree->launcher_pidns, record->pid,
			              image_at(state, image)->lifetime);
		return;
	}

	uint32_t lifetime_id =
		tree_find_pid(tree, tree->launcher_pidns, record->pid);
	if (lifetime_id == NONE ||
	    pid_was_reused(lifetime_at(state, lifetime_id), record)) {
		add_sampled_lifetime(tree, sampled);
		return;
	}

	const struct pid_lifetime *lifetime = lifetime_at(state, lifetime_id);
	if (tells_nothing_new(state, lifetime, seen))
		return;

	seen->start_ns = bounded(record->stamp.time_ns);
	seen->approximate = !lifetime->spawned;
	if (lifetime->last != NONE &&
	    (process_at(state, lifetime->last)->forked ||
	     image_at(state, lifetime->last)->source == SOURCE_SPAWN))
		tree_supersede(tree, lifetime_id, sampled->image);
	else
		tree_append(tree, lifetime_id, sampled->image);
}

static struct latest_sample *latest_sample_of(struct trace_state *state,
                                              uint32_t index)
{
	struct image *image = image_at(state, index);

	if (image->latest == NONE) {
		image->latest = (uint32_t)state->latest_samples.count;
		VECTOR_PUSH(&state->latest_samples, unsampled);
	}
	return &state->latest_samples.items[image->latest];
}

void replay_sample(struct pid_tree *tree, uint32_t index, int64_t time_ns)
{
	struct trace_state *state = tree->state;
	const struct pt_sample *sample = &state->samples.items[index];
	uint32_t lifetime =
		tree_find_pid(tree, tree->launcher_pidns, sample->pid);
	if (lifetime == NONE)
		return;

	uint32_t image = tree_image_of(tree, lifetime);
	struct latest_sample *latest = latest_sample_of(state, image);
	if (known(latest->gone_ns))
		return;
	if (sample->flags & PT_GONE) {
		latest->gone_ns = time_ns;
		return;
	}

	if (sample->cpu_ns != UINT64_MAX)
		latest->cpu_ns = bounded(sample->cpu_ns);
	if (sample->children_ms != PT_UNKNOWN)
		latest->children_ns = sample->children_ms * MILLISECOND;
	if (sample->peak_rss_kib != PT_UNKNOWN)
		latest->peak_rss_bytes = bytes_of_kib(sample->peak_rss_kib);
	if (sample->anonymous_kib != PT_UNKNOWN)
		VECTOR_PUSH(&state->run->samples,
		            (struct memory_sample){
				    time_ns,
				    bytes_of_kib(sample->anonymous_kib),
				    image });
}

void replay_wait_sample(struct pid_tree *tree, uint32_t index)
{
	struct trace_state *state = tree->state;
	const struct pt_wait_sample *sample = &state->wait_samples.items[index];
	uint32_t lifetime =
		tree_find_pid(tree, tree->launcher_pidns, sample->pid);
	if (lifetime == NONE)
		return;

	uint32_t image = tree_image_of(tree, lifetime);
	keep_schedstat(image_at(state, image), sample->threads);
	latest_sample_of(state, image)->stopped_ns =
		bounded(sample->stopped_ns);
}
