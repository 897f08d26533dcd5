#include "trace/measurements.h"

#include "base/memory.h"
#include "base/text.h"

#include <sys/wait.h>

/* All that the records say about one image. */
struct image_facts {
	struct process *process;
	const struct image *image;
	const struct pid_lifetime *lifetime;
	const struct process *parent; /* or NULL */
	const struct pt_reap *reap; /* NULL unless it is its pid's last image */
	const struct latest_sample *latest;
	bool ended; /* the image has an END */
};

/* The CPU time of one pid lifetime, while it is added up. */
struct cpu_totals {
	int64_t own_ns;             /* of its images */
	int64_t kernel_children_ns; /* by the kernel's count */
	int64_t children_ns;        /* of its descendants in the tree */
	int64_t reaped_children_ns; /* the part of that which it reaped */
};

static struct image_facts facts_of(const struct trace_state *state,
                                   uint32_t index)
{
	const struct image *image = image_at(state, index);
	const struct pid_lifetime *lifetime =
		lifetime_at(state, image->lifetime);
	struct process *process = process_at(state, index);
	bool reaped = lifetime->last == index && lifetime->reap != NONE;

	return (struct image_facts){
		.process = process,
		.image = image,
		.lifetime = lifetime,
		.parent = run_process(state->run, process->parent),
		.reap = reaped ? &state->reaps.items[lifetime->reap] : NULL,
		.latest = latest_of(state, index),
		.ended = known(image->end_ns),
	};
}

static int64_t reaped_cpu(const struct pt_reap *reap)
{
	if (!reap || !(reap->flags & PT_HAS_USAGE))
		return UNKNOWN;
	return bounded(reap->user_ns) + bounded(reap->system_ns);
}

static int64_t own_cpu(struct cpu_counts counts)
{
	return counts.user_ns + counts.system_ns;
}

/* The kernel's CPU time after the END, mostly spent freeing memory. */
static int64_t teardown_cpu(const struct image_facts *facts)
{
	struct cpu_counts counts = facts->image->at_end;
	int64_t total = known_or(reaped_cpu(facts->reap), 0);

	return MAX(total - own_cpu(counts) - counts.children_ns, 0);
}

/* The last image of its parent's pid, or NONE. */
static uint32_t last_of_parent(const struct trace_state *state,
                               const struct image_facts *facts)
{
	uint32_t parent = process_at(state, facts->lifetime->first)->parent;

	if (parent == NONE)
		return NONE;
	return lifetime_at(state, image_at(state, parent)->lifetime)->last;
}

/*
 * Whether its parent ended before it was reaped. Until then it was a zombie
 * that the reaper could not see, however long the reaper had been waiting.
 */
static bool reaped_as_orphan(const struct trace_state *state,
                             const struct image_facts *facts)
{
	uint32_t parent = last_of_parent(state, facts);
	if (parent == NONE)
		return false;

	int64_t parent_end_ns = image_at(state, parent)->end_ns;
	return is_launcher(state, facts->reap->stamp.process) ||
	       (known(parent_end_ns) &&
	        parent_end_ns < bounded(facts->reap->stamp.time_ns));
}

/* A reap marks the end only if the parent was already waiting. */
static int64_t end_after_exit(const struct trace_state *state,
                              const struct image_facts *facts)
{
	int64_t exit_ns = facts->image->end_ns;
	if (!facts->reap)
		return exit_ns;

	int64_t reap_ns = bounded(facts->reap->stamp.time_ns);
	if (reap_ns - bounded(facts->reap->blocked_ns) <= exit_ns &&
	    !reaped_as_orphan(state, facts))
		return reap_ns;
	return MIN(reap_ns, exit_ns + teardown_cpu(facts));
}

static int64_t end_without_record(const struct trace_state *state,
                                  const struct image_facts *facts)
{
	struct process *process = facts->process;
	int64_t gone_ns = facts->latest->gone_ns;

	if (facts->reap) {
		int64_t reap_ns = bounded(facts->reap->stamp.time_ns);
		process->approximate |= facts->reap->blocked_ns == 0 ||
		                        reaped_as_orphan(state, facts);
		return known(gone_ns) ? MIN(gone_ns, reap_ns) : reap_ns;
	}
	if (known(gone_ns)) {
		process->approximate = true;
		return gone_ns;
	}

	/*
	 * A parent may wait by raw system calls, which we do not see. So assume
	 * that an opaque child ended no later than its parent.
	 */
	process->unfinished = true;
	if (process->opaque && facts->parent && !process->in_place &&
	    facts->parent->successor == NONE &&
	    facts->parent->end_ns > process->start_ns)
		return facts->parent->end_ns;
	return state->last_record_ns;
}

static void resolve_end(const struct trace_state *state,
                        const struct image_facts *facts)
{
	struct process *process = facts->process;
	int64_t end_ns;

	if (process->successor != NONE) {
		end_ns = process_at(state, process->successor)->start_ns;
		process->exit_code = -1;
	} else {
		end_ns = facts->ended ? end_after_exit(state, facts)
		                      : end_without_record(state, facts);
	}
	process->end_ns = MAX(end_ns, process->start_ns);

	if (facts->reap) {
		int status = (int)facts->reap->status;
		process->exit_code =
			(int16_t)(WIFEXITED(status) ? WEXITSTATUS(status) : -1);
		process->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	}
}

/*
 * ru_maxrss is the largest peak of the image, of its parent before the exec,
 * and of its children. It is the image's own peak only if none of the others
 * can explain it. Otherwise it is an upper bound.
 */
static void resolve_peak(const struct image_facts *facts)
{
	struct process *process = facts->process;
	int64_t bound =
		facts->reap ? bytes_of_kib(facts->reap->max_rss_kib) : UNKNOWN;
	bool own = facts->parent && known(facts->parent->max_rss_bytes) &&
	           bound > facts->parent->max_rss_bytes && !process->in_place &&
	           process->first_child == NONE &&
	           facts->latest->children_ns <= 0;

	if (known(process->max_rss_bytes))
		return;
	if (own || !known(facts->latest->peak_rss_bytes)) {
		process->max_rss_bytes = bound;
		process->rss_is_bound = known(bound) && !own;
	} else {
		process->max_rss_bytes = facts->latest->peak_rss_bytes;
	}
}

/* Whether the launcher reaped it as an orphan. */
static bool adopted(const struct trace_state *state,
                    const struct pid_lifetime *lifetime)
{
	return lifetime->reap != NONE &&
	       is_launcher(state,
	                   state->reaps.items[lifetime->reap].stamp.process) &&
	       process_at(state, lifetime->first)->parent != NONE;
}

static void resolve_parent_memory(const struct trace_state *state,
                                  const struct image_facts *facts)
{
	struct process *process = facts->process;
	const struct pid_lifetime *lifetime = facts->lifetime;

	if (!facts->parent)
		return;
	if (process->in_place) {
		process->parent_anonymous_bytes =
			facts->parent->anonymous_bytes;
		process->parent_rss_bytes =
			measure_add(facts->parent->anonymous_bytes,
		                    facts->parent->file_bytes);
		return;
	}
	process->parent_rss_bytes = bytes_of_kib(lifetime->parent_rss_kib);
	process->parent_anonymous_bytes =
		bytes_of_kib(lifetime->parent_anonymous_kib);
	if (lifetime->reap != NONE && !adopted(state, lifetime))
		process->parent_rss_end_bytes = bytes_of_kib(
			state->reaps.items[lifetime->reap].rss_kib);
}

/* The counts that the pid had reached when the image began. */
static struct cpu_counts counts_at_start(const struct trace_state *state,
                                         const struct image_facts *facts)
{
	const struct process *process = facts->process;
	const struct image *before =
		process->in_place ? image_at(state, process->parent) : NULL;

	if (before && known(before->end_ns))
		return before->at_end;

	/* A root may have replaced an image that was never traced. */
	bool is_root = !facts->parent && !facts->lifetime->parent_id;
	if ((before || is_root) && facts->image->origin != NONE) {
		const struct pt_origin *origin =
			&state->origins.items[facts->image->origin].record;
		return (struct cpu_counts){ bounded(origin->user_ns),
			                    bounded(origin->system_ns),
			                    bounded(origin->children_ns) };
	}
	int64_t sampled =
		before ? facts_of(state, process->parent).latest->cpu_ns : 0;
	return (struct cpu_counts){ .system_ns = known_or(sampled, 0) };
}

/* The pid's total CPU time, earlier images included, if it has no last END. */
static int64_t count_without_record(const struct image_facts *facts,
                                    const struct cpu_totals *totals,
                                    int64_t children_before)
{
	int64_t total = reaped_cpu(facts->reap),
		sampled = facts->latest->cpu_ns;
	int64_t children = MAX(totals->reaped_children_ns, children_before);
	int64_t sampled_children = known_or(facts->latest->children_ns, 0);

	/* We know too little about its children to subtract their time. */
	bool hides_children = facts->process->opaque
	                              ? children > 0 || sampled_children > 0
	                              : sampled_children > children;
	if (!known(total) || (known(sampled) && hides_children))
		return sampled;
	return MAX(total - children, known_or(sampled, 0));
}

/* Sets the image's CPU time. Returns that of the children that it reaped. */
static int64_t resolve_cpu(const struct trace_state *state,
                           const struct image_facts *facts,
                           const struct cpu_totals *totals)
{
	struct process *process = facts->process;
	struct cpu_counts start = counts_at_start(state, facts);
	struct cpu_counts end = facts->image->at_end;
	int64_t count, children = UNKNOWN;

	if (facts->ended) {
		count = own_cpu(end) + teardown_cpu(facts);
		process->user_ns = MAX(end.user_ns - start.user_ns, 0);
		children = end.children_ns;
	} else if (process->successor != NONE) {
		struct image_facts next = facts_of(state, process->successor);
		count = own_cpu(counts_at_start(state, &next));
		count = count ? count : UNKNOWN;
	} else {
		count = count_without_record(facts, totals, start.children_ns);
		children = MAX(measure_subtract(reaped_cpu(facts->reap), count),
		               facts->latest->children_ns);
	}

	if (known(count))
		process->cpu_ns = MAX(count - own_cpu(start), 0);
	if (known(process->user_ns))
		process->user_ns = MIN(process->user_ns, process->cpu_ns);
	return measure_subtract(children, start.children_ns);
}

static bool is_orphan(const struct trace_state *state,
                      const struct image_facts *facts)
{
	uint32_t parent = last_of_parent(state, facts);
	if (parent == NONE)
		return false;

	const struct process *last_above = process_at(state, parent);
	return adopted(state, facts->lifetime) ||
	       (facts->lifetime->reap == NONE && !last_above->unfinished &&
	        process_at(state, facts->lifetime->last)->end_ns >
	                last_above->end_ns);
}

static void add_cpu(int64_t *total, int64_t cpu_ns)
{
	*total = MIN(measure_add(*total, cpu_ns), MEASURE_LIMIT);
}

/* Children come first, since a parent's usage includes theirs. */
static int64_t resolve_all_cpu(struct trace_state *state)
{
	struct cpu_totals *all_totals =
		ALLOCATE(struct cpu_totals, state->lifetimes.count);
	int64_t total = UNKNOWN;

	for (uint32_t index = (uint32_t)state->images.count; index-- > 0;) {
		struct image_facts facts = facts_of(state, index);
		struct cpu_totals *totals = &all_totals[facts.image->lifetime];

		facts.process->orphan = is_orphan(state, &facts);
		add_cpu(&totals->kernel_children_ns,
		        resolve_cpu(state, &facts, totals));
		add_cpu(&totals->own_ns, facts.process->cpu_ns);
		if (facts.process->in_place)
			continue;

		int64_t cpu_ns =
			totals->own_ns +
			MAX(totals->kernel_children_ns, totals->children_ns);
		if (!facts.parent) {
			add_cpu(&total, cpu_ns > 0 ? cpu_ns : UNKNOWN);
			continue;
		}
		struct cpu_totals *above =
			&all_totals[image_at(state, facts.process->parent)
		                            ->lifetime];
		add_cpu(&above->children_ns, cpu_ns);
		if (!facts.process->orphan)
			add_cpu(&above->reaped_children_ns, cpu_ns);
	}
	free(all_totals);
	return total;
}

/*
 * True if it exited by a raw system call, as Go programs do. We then cannot
 * have seen it start or reap children either.
 */
static bool bypassed_libc(const struct image_facts *facts)
{
	return facts->image->source == SOURCE_SELF && !facts->ended &&
	       !facts->process->forked && facts->process->exit_code >= 0 &&
	       !known(facts->latest->cpu_ns);
}

int64_t resolve_measurements(struct trace_state *state)
{
	const char *unended = NULL;

	for (uint32_t index = 0; index < state->images.count; index++) {
		struct image_facts facts = facts_of(state, index);

		resolve_end(state, &facts);
		resolve_peak(&facts);
		resolve_parent_memory(state, &facts);
		if (bypassed_libc(&facts))
			unended = facts.process->exe;
	}
	if (unended)
		run_note(state->run,
		         "%s did not record its end, so its CPU time includes "
		         "any children that it started unseen. Either it "
		         "bypasses libc, or it could not write to the trace.",
		         path_name(unended));
	return resolve_all_cpu(state);
}
