#include "analysis/rebuilds/rebuilds.h"

#include "base/memory.h"
#include "base/text.h"

struct follower {
	uint32_t step;
	uint32_t next; /* or NONE */
};

struct explainer {
	const struct run *run;
	const struct step_graph *graph;
	const struct observed *observed;
	struct rebuilds found;

	bool *is_rewritten; /* by file */
	/* By node: the steps that its outputs make run, as a list in
	 * `followers`. */
	uint32_t *first_follower;
	VECTOR(struct follower) followers;

	/* One search: the steps reached, and by node the search and the source.
	 */
	VECTOR(uint32_t) reached;
	uint32_t search;
	uint32_t *reached_in;
	uint32_t *reached_from;
};

static const struct observed_file *file_at(const struct explainer *explainer,
                                           uint32_t id)
{
	return &explainer->observed->files.items[id];
}

static bool is_target(const char *path, const char *target)
{
	while (target &&
	       (text_starts(target, "./") || text_starts(target, "../")))
		target = strchr(target, '/') + 1;
	return target && text_ends(path, target) &&
	       (*target == '/' ||
	        (strlen(path) > strlen(target) &&
	         path[strlen(path) - strlen(target) - 1] == '/'));
}

/* The target if the step wrote it, or else the output that was most stale. */
static uint32_t main_output(const struct explainer *explainer, uint32_t step)
{
	const char *target = node_target_name(
		explainer->run, &explainer->graph->nodes.items[step]);
	int64_t oldest_ns = INT64_MAX;
	uint32_t output = NONE;

	FOR_EACH_OUTPUT(id, explainer->observed, step)
	{
		const struct observed_file *file = file_at(explainer, id);
		/* A dependency file is an output only if there is no other. */
		int64_t modified_ns = text_ends(file->path, ".d")
		                              ? INT64_MAX
		                              : file->old_modified_ns;

		if (is_target(file->path, target))
			return id;
		if (modified_ns < oldest_ns || output == NONE) {
			oldest_ns = modified_ns;
			output = id;
		}
	}
	return output;
}

/* UNKNOWN if the step had no output before the build, or has none now. */
static int64_t last_built_ns(const struct explainer *explainer, uint32_t step)
{
	uint32_t output = explainer->found.steps[step].output;

	return output == NONE ? UNKNOWN
	                      : file_at(explainer, output)->old_modified_ns;
}

static bool reads_generated(const struct observed *observed, uint32_t step)
{
	FOR_EACH_READ_BY(read, observed, step)
	{
		if (read_source(observed, &observed->reads.items[read]) != NONE)
			return true;
	}
	return false;
}

/*
 * An object often comes out the same after a header was touched, and so does a
 * copy of it. The header is the cause there, so only generated sources count.
 */
static bool is_rewritten(const struct explainer *explainer,
                         const struct observed_file *file)
{
	const struct observed *observed = explainer->observed;

	if (file->writer == NONE || file->shared || file->empty ||
	    !file->old_hash || file->old_hash != file->new_hash)
		return false;

	enum role role =
		run_process(explainer->run, file->writing_process)->role;
	if (is_toolchain_role(role) || role == ROLE_DRIVER ||
	    role == ROLE_CACHE)
		return false;
	FOR_IDS (id, file->reads) {
		uint32_t reader = observed->reads.items[id].step;

		if (reader != file->writer && observed->steps[reader].compiles)
			return true;
	}
	return !observed->steps[file->writer].runs_tools &&
	       !reads_generated(observed, file->writer);
}

static void add_follower(struct explainer *explainer, uint32_t step,
                         uint32_t follower)
{
	VECTOR_PUSH(
		&explainer->followers,
		(struct follower){ follower, explainer->first_follower[step] });
	explainer->first_follower[step] =
		(uint32_t)explainer->followers.count - 1;
}

/* A step whose output was missing would have run anyway, so it follows none. */
static bool can_follow(const struct explainer *explainer, uint32_t step)
{
	return known(last_built_ns(explainer, step));
}

static void start(struct explainer *explainer)
{
	const struct observed *observed = explainer->observed;
	size_t nodes = explainer->graph->nodes.count;

	explainer->reached_in = ALLOCATE(uint32_t, nodes);
	explainer->reached_from = ALLOCATE(uint32_t, nodes);
	explainer->first_follower = ALLOCATE(uint32_t, nodes);
	memset(explainer->first_follower, 0xff, nodes * sizeof(uint32_t));
	FOR_EACH (read, &observed->reads) {
		uint32_t source = read_source(observed, read);

		if (source != NONE && can_follow(explainer, read->step) &&
		    !explainer->is_rewritten[read->file])
			add_follower(explainer, source, read->step);
	}
}

static struct rebuilds finish(struct explainer *explainer)
{
	free(explainer->is_rewritten);
	free(explainer->first_follower);
	free(explainer->reached_in);
	free(explainer->reached_from);
	VECTOR_RELEASE(&explainer->followers);
	VECTOR_RELEASE(&explainer->reached);
	return explainer->found;
}

/* Nobody reads a stamp file: it acts only through the declared edges. */
static void follow_stamps(struct explainer *explainer)
{
	FOR_EACH (edge, &explainer->graph->edges) {
		uint32_t output = explainer->found.steps[edge->from].output;

		if (edge->reason == REASON_DECLARED && output != NONE &&
		    file_at(explainer, output)->empty &&
		    can_follow(explainer, edge->to))
			add_follower(explainer, edge->from, edge->to);
	}
}

static void reach(struct explainer *explainer, uint32_t step, uint32_t from)
{
	if (explainer->reached_in[step] == explainer->search)
		return;
	explainer->reached_in[step] = explainer->search;
	explainer->reached_from[step] = from;
	VECTOR_PUSH(&explainer->reached, step);
}

/* Whether the cause's file is itself a reason for this read's step to run. */
static bool triggers(const struct explainer *explainer,
                     const struct rebuild_cause *cause,
                     const struct observed_read *read)
{
	const struct run *run = explainer->run;

	if (read->alias || !can_follow(explainer, read->step))
		return false;
	if (cause->reason == REBUILD_REWRITTEN)
		return read_source(explainer->observed, read) != NONE;

	/* A time within the build is that of a write that we did not see. */
	bool during = known(run->unix_ns) &&
	              read->modified_ns >= run->unix_ns &&
	              read->modified_ns - run->unix_ns <= run->wall_ns;
	return !during &&
	       read->modified_ns > last_built_ns(explainer, read->step);
}

/* Fills `reached`, and the cause's totals. */
static void spread(struct explainer *explainer, struct rebuild_cause *cause)
{
	const struct observed *observed = explainer->observed;
	const struct observed_file *file = file_at(explainer, cause->file);

	explainer->search++;
	explainer->reached.count = 0;
	if (cause->reason == REBUILD_MISSING ||
	    cause->reason == REBUILD_FORCED) {
		reach(explainer, file->writer, NONE);
	} else {
		FOR_IDS (id, file->reads) {
			if (triggers(explainer, cause,
			             &observed->reads.items[id]))
				reach(explainer, observed->reads.items[id].step,
				      NONE);
		}
	}

	cause->cpu_ns = 0;
	for (size_t i = 0; i < explainer->reached.count; i++) {
		uint32_t step = explainer->reached.items[i];

		cause->cpu_ns = measure_add(cause->cpu_ns,
		                            observed->steps[step].cpu_ns);
		for (uint32_t at = explainer->first_follower[step]; at != NONE;
		     at = explainer->followers.items[at].next)
			reach(explainer, explainer->followers.items[at].step,
			      step);
	}
	cause->steps = explainer->reached.count;
}

static void try_cause(struct explainer *explainer, uint32_t file,
                      enum rebuild_reason reason)
{
	struct rebuild_cause cause = { file, NONE, .reason = (uint8_t)reason };

	spread(explainer, &cause);
	if (cause.steps == 0)
		return;
	VECTOR_PUSH(&explainer->found.causes, cause);
	for (size_t i = 0; i < cause.steps; i++)
		explainer->found.steps[explainer->reached.items[i]].causes++;
}

int compare_causes(const void *left, const void *right)
{
	const struct rebuild_cause *a = left, *b = right;

	return a->cpu_ns != b->cpu_ns ? COMPARE(b->cpu_ns, a->cpu_ns)
	       : a->file != b->file   ? COMPARE(a->file, b->file)
	                              : COMPARE(a->reason, b->reason);
}

static void find_causes(struct explainer *explainer)
{
	const struct observed *observed = explainer->observed;
	struct rebuilds *found = &explainer->found;
	uint32_t nodes = (uint32_t)explainer->graph->nodes.count;

	for (uint32_t id = 0; id < observed->files.count; id++) {
		if (explainer->is_rewritten[id])
			try_cause(explainer, id, REBUILD_REWRITTEN);
		else if (!file_at(explainer, id)->written)
			try_cause(explainer, id, REBUILD_CHANGED);
	}
	for (uint32_t id = 0; id < nodes; id++) {
		if (found->steps[id].output != NONE &&
		    !can_follow(explainer, id))
			try_cause(explainer, found->steps[id].output,
			          REBUILD_MISSING);
	}
	/* In order of start, so that a forced step explains its followers. */
	for (uint32_t id = 0; id < nodes; id++) {
		if (found->steps[id].causes > 0 ||
		    explainer->graph->nodes.items[id].kind != NODE_STEP)
			continue;
		if (observed->steps[id].blind)
			found->unexplained++;
		else if (found->steps[id].output != NONE)
			try_cause(explainer, found->steps[id].output,
			          REBUILD_FORCED);
	}
}

static void keep_chains(struct explainer *explainer)
{
	struct rebuilds *found = &explainer->found;

	FOR_EACH (cause, &found->causes) {
		spread(explainer, cause);
		FOR_EACH (id, &explainer->reached) {
			struct rebuilt_step *step = &found->steps[*id];

			if (step->cause != NONE)
				continue;
			step->cause = (uint32_t)(cause - found->causes.items);
			step->previous = explainer->reached_from[*id];
			cause->last_step = *id;
			found->explained++;
		}
	}
}

struct rebuilds rebuilds_of(const struct run *run,
                            const struct step_graph *graph,
                            const struct observed *observed)
{
	struct explainer explainer = { .run = run,
		                       .graph = graph,
		                       .observed = observed };

	if (!observed->steps)
		return explainer.found;

	explainer.found.steps =
		ALLOCATE(struct rebuilt_step, graph->nodes.count);
	for (uint32_t id = 0; id < graph->nodes.count; id++)
		explainer.found.steps[id] =
			(struct rebuilt_step){ main_output(&explainer, id),
			                       NONE, NONE, 0 };
	explainer.is_rewritten = ALLOCATE(bool, observed->files.count);
	for (uint32_t id = 0; id < observed->files.count; id++)
		explainer.is_rewritten[id] =
			is_rewritten(&explainer, file_at(&explainer, id));

	start(&explainer);
	follow_stamps(&explainer);
	find_causes(&explainer);
	VECTOR_SORT(&explainer.found.causes, compare_causes);
	keep_chains(&explainer);
	return finish(&explainer);
}

void rebuilds_release(struct rebuilds *rebuilds)
{
	VECTOR_RELEASE(&rebuilds->causes);
	free(rebuilds->steps);
}

const char *rebuild_reason_name(enum rebuild_reason reason)
{
	static const char *const names[] = {
		[REBUILD_CHANGED] = "changed",
		[REBUILD_REWRITTEN] = "rewritten",
		[REBUILD_MISSING] = "missing",
		[REBUILD_FORCED] = "forced",
	};

	return names[reason];
}
