/* A step read another step's output, with no declared path between them. */

#include "analysis/findings/declared.h"
#include "analysis/graph/slot_use.h"
#include "base/memory.h"
#include "base/sort.h"

enum {
	/* One pass over the edges tests this many writers. */
	WRITERS_PER_PASS = 64,
	MAX_FINDINGS = 100,
};

struct suspects {
	/* Reads with no direct edge, by the number given to their writer. */
	VECTOR(struct keyed) reads;
	VECTOR(uint32_t) writers;
};

static struct suspects find_suspects(const struct analysis *analysis)
{
	const struct observed *observed = &analysis->observed;
	const struct node *nodes = analysis->graph.nodes.items;
	struct map direct = { 0 }, numbers = { 0 };
	struct suspects suspects = { 0 };

	FOR_EACH (edge, &analysis->graph.edges)
		map_put(&direct, (uint64_t)edge->from << 32 | edge->to, 0);
	FOR_EACH (read, &observed->reads) {
		uint32_t writer = read_source(observed, read);
		uint32_t fresh = (uint32_t)suspects.writers.count;

		if (writer == NONE || !nodes[writer].declared ||
		    !nodes[read->step].declared ||
		    nodes[read->step].end_ns < nodes[writer].start_ns ||
		    map_get(&direct, (uint64_t)writer << 32 | read->step) !=
		            NONE)
			continue;

		uint32_t number = map_get_or_put(&numbers, writer, fresh);
		if (number == fresh)
			VECTOR_PUSH(&suspects.writers, writer);
		VECTOR_PUSH(&suspects.reads,
		            (struct keyed){
				    number,
				    (uint32_t)(read - observed->reads.items) });
	}
	sort_by_key(suspects.reads.items, suspects.reads.count);
	map_release(&direct);
	map_release(&numbers);
	return suspects;
}

/* Sets bit N of each node that follows, or may follow, writer `first` + N. */
static void mark_followers(const struct step_graph *graph,
                           const struct suspects *suspects, size_t first,
                           uint64_t *follows)
{
	for (size_t id = 0; id < graph->nodes.count; id++) {
		const struct node *node = &graph->nodes.items[id];
		uint32_t group = node->kind == NODE_JOIN
		                         ? NONE
		                         : group_entered(graph, node);

		follows[id] =
			group != NONE &&
					graph->groups.items[group].slots !=
						NONE &&
					!node->declared
				? UINT64_MAX
				: 0;
	}
	for (size_t bit = 0;
	     bit < WRITERS_PER_PASS && first + bit < suspects->writers.count;
	     bit++)
		follows[suspects->writers.items[first + bit]] |= UINT64_C(1)
		                                                 << bit;
	FOR_EACH (edge, &graph->edges)
		follows[edge->to] |= follows[edge->from];
}

static const char *fix_for(struct finder *finder,
                           const struct analysis *analysis,
                           const struct observed_read *read)
{
	const struct node *nodes = analysis->graph.nodes.items;
	uint32_t writer = read_source(&analysis->observed, read);
	const char *step = quote_node(finder, analysis, read->step);
	const char *file = quote_file(finder, analysis, read->file);

	switch (language_of(analysis, read->step)) {
	case LANGUAGE_CMAKE:
		return SENTENCE(finder,
		                "List %s among the target's sources or in "
		                "DEPENDS, or use add_dependencies().",
		                file);
	case LANGUAGE_NINJA:
		return SENTENCE(finder,
		                "Add `| %s` to the build statement of %s.",
		                file, step);
	case LANGUAGE_MAKE:
		if (nodes[writer].group != nodes[read->step].group)
			return SENTENCE(
				finder,
				"Two makes run these steps: in the makefile "
				"above them, make the one that builds %s a "
				"prerequisite of the other.",
				file);
		return SENTENCE(finder, "Add `%s: %s` to the makefile.", step,
		                quote_node(finder, analysis, writer));
	default:
		return SENTENCE(finder, "Declare %s as an input of %s.", file,
		                step);
	}
}

static void report(struct finder *finder, const struct analysis *analysis,
                   const struct observed_read *read, size_t readers)
{
	struct finding finding = new_finding(finder, 0);
	const char *steps =
		and_more(finder, quote_node(finder, analysis, read->step),
	                 (int64_t)readers - 1);

	finding.urgent = true;
	finding.process = analysis->graph.nodes.items[read->step].process;
	finding.subject = quote_file(finder, analysis, read->file);
	finding.evidence = SENTENCE(finder,
	                            "%s read %s, which another step wrote, but "
	                            "no declared dependency orders them. "
	                            "Another -j or order can break the build.",
	                            steps, finding.subject);
	finding.fix = fix_for(finder, analysis, read);
	add_finding(finder, finding);
}

static void find(struct finder *finder, const struct analysis *analysis)
{
	const struct observed *observed = &analysis->observed;

	if (!observed->steps)
		return;

	struct suspects suspects = find_suspects(analysis);
	uint64_t *follows = ALLOCATE(uint64_t, analysis->graph.nodes.count);
	struct unordered {
		const struct observed_read *first;
		size_t count;
	} *by_file = ALLOCATE(struct unordered, observed->files.count);
	size_t pass = SIZE_MAX, reported = 0;

	FOR_EACH (suspect, &suspects.reads) {
		const struct observed_read *read =
			&observed->reads.items[suspect->index];

		if (pass != (size_t)suspect->key / WRITERS_PER_PASS) {
			pass = (size_t)suspect->key / WRITERS_PER_PASS;
			mark_followers(&analysis->graph, &suspects,
			               pass * WRITERS_PER_PASS, follows);
		}
		if (!(follows[read->step] >> suspect->key % WRITERS_PER_PASS &
		      1) &&
		    by_file[read->file].count++ == 0)
			by_file[read->file].first = read;
	}
	for (size_t id = 0; id < observed->files.count; id++) {
		if (by_file[id].count > 0 && reported++ < MAX_FINDINGS)
			report(finder, analysis, by_file[id].first,
			       by_file[id].count);
	}
	free(by_file);
	free(follows);
	VECTOR_RELEASE(&suspects.reads);
	VECTOR_RELEASE(&suspects.writers);
}

const struct rule rule_missing_dependency = {
	.kind = "missing-dependency",
	.find = find,
	.safe_to_share = true,
};
