#include "trace/measurements.h"

#include "base/memory.h"
#include "base/text.h"

#include <sys/wait.h>

/* What is known of one image. */
struct witnesses {
	struct process *process;
	const struct image *image;
	const struct life *life;
	const struct process *parent; /* or NULL */
	const struct pt_reap *reap;   /* NULL but for a life's last image */
	const struct watch *watch;
	bool ended; /* the image has an END */
};

/* The CPU time of a life, while it is added up. */
struct tally {
	int64_t own_ns;             /* of its images */
	int64_t kernel_children_ns; /* by the kernel's count */
	int64_t children_ns;        /* of the lives below it in the tree */
	int64_t reaped_children_ns; /* the part of that which it reaped */
};

static struct witnesses witnesses_of(const struct evidence *evidence,
                                     uint32_t index)
{
	static const struct watch unwatched = { UNKNOWN, UNKNOWN, UNKNOWN,
		                                UNKNOWN };
	const struct image *image = image_at(evidence, index);
	const struct life *life = life_at(evidence, image->life);
	struct process *process = process_at(evidence, index);
	bool reaped = life->last == index && life->reap != NONE;

	return (struct witnesses){
		.process = process,
		.image = image,
		.life = life,
		.parent = run_process(evidence->run, process->parent),
		.reap = reaped ? &evidence->reaps.items[life->reap] : NULL,
		.watch = image->watch == NONE
		                 ? &unwatched
		                 : &evidence->watches.items[image->watch],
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

/* The kernel's work after the END: mostly that of freeing the memory. */
static int64_t teardown_cpu(const struct witnesses *of)
{
	struct cpu_counts counts = of->image->at_end;
	int64_t total = known_or(reaped_cpu(of->reap), 0);

	return MAX(total - own_cpu(counts) - counts.children_ns, 0);
}

/* A reap marks the end only if the parent was already waiting. */
static int64_t end_after_exit(const struct witnesses *of)
{
	int64_t exit_ns = of->image->end_ns;
	if (!of->reap)
		return exit_ns;

	int64_t reap_ns = bounded(of->reap->stamp.time_ns);
	if (reap_ns - bounded(of->reap->blocked_ns) <= exit_ns)
		return reap_ns;
	return MIN(reap_ns, exit_ns + teardown_cpu(of));
}

static int64_t end_without_record(const struct evidence *evidence,
                                  const struct witnesses *of)
{
	struct process *process = of->process;
	int64_t gone_ns = of->watch->gone_ns;

	if (of->reap) {
		int64_t reap_ns = bounded(of->reap->stamp.time_ns);
		process->approximate |= of->reap->blocked_ns == 0;
		return known(gone_ns) ? MIN(gone_ns, reap_ns) : reap_ns;
	}
	if (known(gone_ns)) {
		process->approximate = true;
		return gone_ns;
	}

	/* Whoever waits by raw system calls has most likely waited for it. */
	process->unfinished = true;
	if (process->opaque && of->parent && !process->in_place &&
	    of->parent->successor == NONE &&
	    of->parent->end_ns > process->start_ns)
		return of->parent->end_ns;
	return evidence->last_sign_ns;
}

static void settle_end(const struct evidence *evidence,
                       const struct witnesses *of)
{
	struct process *process = of->process;
	int64_t end_ns;

	if (process->successor != NONE) {
		end_ns = process_at(evidence, process->successor)->start_ns;
		process->exit_code = -1;
	} else {
		end_ns = of->ended ? end_after_exit(of)
		                   : end_without_record(evidence, of);
	}
	process->end_ns = MAX(end_ns, process->start_ns);

	if (of->reap) {
		int status = (int)of->reap->status;
		process->exit_code =
			(int16_t)(WIFEXITED(status) ? WEXITSTATUS(status) : -1);
		process->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	}
}

/*
 * ru_maxrss is the most that the image, its parent before the exec or any of
 * its children held. It is the image's own where none of the others explains
 * it.
 */
static void settle_peak(const struct witnesses *of)
{
	struct process *process = of->process;
	int64_t bound =
		of->reap ? bytes_of_kib(of->reap->max_rss_kib) : UNKNOWN;
	bool own = of->parent && known(of->parent->max_rss_bytes) &&
	           bound > of->parent->max_rss_bytes && !process->in_place &&
	           process->first_child == NONE && of->watch->children_ns <= 0;

	if (known(process->max_rss_bytes))
		return;
	if (own || !known(of->watch->peak_rss_bytes)) {
		process->max_rss_bytes = bound;
		process->rss_is_bound = known(bound) && !own;
	} else {
		process->max_rss_bytes = of->watch->peak_rss_bytes;
	}
}

/* Whether the launcher reaped it as an orphan. */
static bool adopted(const struct evidence *evidence, const struct life *life)
{
	return life->reap != NONE && evidence->run->launched &&
	       evidence->reaps.items[life->reap].stamp.process ==
	               evidence->begin.stamp.process &&
	       process_at(evidence, life->first)->parent != NONE;
}

static void settle_parent_memory(const struct evidence *evidence,
                                 const struct witnesses *of)
{
	struct process *process = of->process;
	const struct life *life = of->life;

	if (!of->parent)
		return;
	if (process->in_place) {
		process->parent_anonymous_bytes = of->parent->anonymous_bytes;
		process->parent_rss_bytes = measure_add(
			of->parent->anonymous_bytes, of->parent->file_bytes);
		return;
	}
	process->parent_rss_bytes = bytes_of_kib(life->parent_rss_kib);
	process->parent_anonymous_bytes =
		bytes_of_kib(life->parent_anonymous_kib);
	if (life->reap != NONE && !adopted(evidence, life))
		process->parent_rss_end_bytes =
			bytes_of_kib(evidence->reaps.items[life->reap].rss_kib);
}

/* The counts that the pid had reached when the image began. */
static struct cpu_counts counts_at_start(const struct evidence *evidence,
                                         const struct witnesses *of)
{
	const struct process *process = of->process;
	const struct image *before =
		process->in_place ? image_at(evidence, process->parent) : NULL;

	if (before && known(before->end_ns))
		return before->at_end;

	/* A root may have replaced an image that was never traced. */
	bool is_root = !of->parent && !of->life->parent_id;
	if ((before || is_root) && of->image->origin != NONE) {
		const struct pt_origin *origin =
			&evidence->origins.items[of->image->origin].record;
		return (struct cpu_counts){ bounded(origin->user_ns),
			                    bounded(origin->system_ns),
			                    bounded(origin->children_ns) };
	}
	if (before && before->watch != NONE)
		return (struct cpu_counts){
			.system_ns = known_or(
				evidence->watches.items[before->watch].cpu_ns,
				0)
		};
	return (struct cpu_counts){ 0 };
}

/* For a last image with no END. Like the kernel's, the count is the pid's. */
static int64_t count_without_record(const struct witnesses *of,
                                    const struct tally *tally,
                                    int64_t children_before)
{
	int64_t total = reaped_cpu(of->reap), sampled = of->watch->cpu_ns;
	int64_t children = MAX(tally->reaped_children_ns, children_before);
	int64_t sampled_children = known_or(of->watch->children_ns, 0);

	/* It had children that we know too little of to subtract them. */
	bool hides_children = of->process->opaque
	                              ? children > 0 || sampled_children > 0
	                              : sampled_children > children;
	if (!known(total) || (known(sampled) && hides_children))
		return sampled;
	return MAX(total - children, known_or(sampled, 0));
}

/* Returns what the pid's reaped children used in this image's time. */
static int64_t settle_cpu(const struct evidence *evidence,
                          const struct witnesses *of, const struct tally *tally)
{
	struct process *process = of->process;
	struct cpu_counts start = counts_at_start(evidence, of);
	struct cpu_counts end = of->image->at_end;
	int64_t count, children = UNKNOWN;

	if (of->ended) {
		count = own_cpu(end) + teardown_cpu(of);
		process->user_ns = MAX(end.user_ns - start.user_ns, 0);
		children = end.children_ns;
	} else if (process->successor != NONE) {
		struct witnesses next =
			witnesses_of(evidence, process->successor);
		count = own_cpu(counts_at_start(evidence, &next));
		count = count ? count : UNKNOWN;
	} else {
		count = count_without_record(of, tally, start.children_ns);
		children = MAX(measure_subtract(reaped_cpu(of->reap), count),
		               of->watch->children_ns);
	}

	if (known(count))
		process->cpu_ns = MAX(count - own_cpu(start), 0);
	if (known(process->user_ns))
		process->user_ns = MIN(process->user_ns, process->cpu_ns);
	return measure_subtract(children, start.children_ns);
}

static bool is_orphan(const struct evidence *evidence,
                      const struct witnesses *of)
{
	uint32_t parent = process_at(evidence, of->life->first)->parent;
	if (parent == NONE)
		return false;

	const struct life *elder =
		life_at(evidence, image_at(evidence, parent)->life);
	const struct process *survivor = process_at(evidence, elder->last);
	return adopted(evidence, of->life) ||
	       (of->life->reap == NONE && !survivor->unfinished &&
	        process_at(evidence, of->life->last)->end_ns >
	                survivor->end_ns);
}

static void add_cpu(int64_t *total, int64_t cpu_ns)
{
	*total = MIN(measure_add(*total, cpu_ns), MEASURE_LIMIT);
}

/* Children come first, since a parent's usage includes theirs. */
static int64_t settle_all_cpu(struct evidence *evidence)
{
	struct tally *tallies = ALLOCATE(struct tally, evidence->lives.count);
	int64_t total = UNKNOWN;

	for (uint32_t index = (uint32_t)evidence->images.count; index-- > 0;) {
		struct witnesses of = witnesses_of(evidence, index);
		struct tally *tally = &tallies[of.image->life];

		of.process->orphan = is_orphan(evidence, &of);
		add_cpu(&tally->kernel_children_ns,
		        settle_cpu(evidence, &of, tally));
		add_cpu(&tally->own_ns, of.process->cpu_ns);
		if (of.process->in_place)
			continue;

		int64_t cpu_ns = tally->own_ns + MAX(tally->kernel_children_ns,
		                                     tally->children_ns);
		if (!of.parent) {
			add_cpu(&total, cpu_ns > 0 ? cpu_ns : UNKNOWN);
			continue;
		}
		struct tally *above =
			&tallies[image_at(evidence, of.process->parent)->life];
		add_cpu(&above->children_ns, cpu_ns);
		if (!of.process->orphan)
			add_cpu(&above->reaped_children_ns, cpu_ns);
	}
	free(tallies);
	return total;
}

/* Such a program, go for one, starts and reaps its children unseen too. */
static bool bypassed_libc(const struct witnesses *of)
{
	return of->image->witness == WITNESS_ITSELF && !of->ended &&
	       !of->process->forked && of->process->exit_code >= 0 &&
	       !known(of->watch->cpu_ns);
}

int64_t resolve_measurements(struct evidence *evidence)
{
	const char *bypasser = NULL;

	for (uint32_t index = 0; index < evidence->images.count; index++) {
		struct witnesses of = witnesses_of(evidence, index);

		settle_end(evidence, &of);
		settle_peak(&of);
		settle_parent_memory(evidence, &of);
		if (bypassed_libc(&of))
			bypasser = of.process->exe;
	}
	if (bypasser)
		run_note(evidence->run,
		         "%s did not record its end, so its CPU time includes "
		         "any children that it started unseen.",
		         path_name(bypasser));
	return settle_all_cpu(evidence);
}
