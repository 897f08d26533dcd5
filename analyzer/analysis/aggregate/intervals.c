#include "analysis/aggregate/intervals.h"

#include "analysis/aggregate/pairing.h"
#include "base/memory.h"
#include "model/classify/process_name.h"
#include "model/label.h"

/* Matches one run's span tree against the union spans, from the root down. */
struct run_matcher {
	struct intervals *intervals;
	struct span_tree tree;
	uint32_t *spans; /* by node: its union span, or NONE if merged */
	struct siblings earlier, later;
	struct buffer label;
};

static const char *label_of(struct run_matcher *matcher, uint32_t node)
{
	const struct process *process = span_process(&matcher->tree, node);
	const struct phase *phase = span_phase(&matcher->tree, node);
	struct buffer *label = &matcher->label;

	buffer_truncate(label, 0);
	if (phase)
		phase_label(label, phase);
	else
		buffer_add_text(label, process ? process->tool : "the run");
	if (process && process->unit)
		buffer_format(label, "(%s)", process->unit);
	return pool_intern(&matcher->intervals->strings, buffer_text(label));
}

static void describe_process(struct run_matcher *matcher,
                             struct union_span *span,
                             const struct process *process)
{
	const struct process *parent =
		run_process(matcher->tree.run, process->parent);

	span->is_process = true;
	if (parent && parent->unit == process->unit)
		span->brief = pool_intern(&matcher->intervals->strings,
		                          process->tool);
	if (parent && !process->unit && process->argv[0] && process->argv[1]) {
		buffer_truncate(&matcher->label, 0);
		add_short_command(&matcher->label, process);
		span->command = pool_intern(&matcher->intervals->strings,
		                            buffer_text(&matcher->label));
	}
}

static uint32_t add_span(struct run_matcher *matcher, uint32_t id,
                         uint32_t parent)
{
	struct intervals *intervals = matcher->intervals;
	const struct span_node *node = &matcher->tree.nodes[id];
	const struct process *process = span_process(&matcher->tree, id);
	struct union_span span = {
		.match = node->match,
		.label = label_of(matcher, id),
		.parent = parent,
		.first_child = NONE,
		.next_sibling = NONE,
		.odd_run = (uint32_t)intervals->lengths.count,
	};

	span.brief = span.label;
	if (process)
		describe_process(matcher, &span, process);
	if (node->thread != NONE)
		span.thread = pool_intern(
			&intervals->strings,
			matcher->tree.run->threads.items[node->thread].name);
	VECTOR_PUSH(&intervals->spans, span);
	return (uint32_t)intervals->spans.count - 1;
}

static void add_sibling(const struct run_matcher *matcher,
                        struct siblings *side, const struct match_key *match,
                        uint32_t id)
{
	VECTOR_PUSH(
		&side->list,
		(struct sibling){ *match, id, NONE,
	                          is_thresholded(matcher->intervals, match) });
}

static void list_siblings(struct run_matcher *matcher, uint32_t id)
{
	const struct span_tree *tree = &matcher->tree;
	const struct union_span *spans = matcher->intervals->spans.items;
	const struct span_node *node = &tree->nodes[id];

	matcher->earlier.list.count = matcher->later.list.count = 0;
	for (uint32_t child = spans[matcher->spans[id]].first_child;
	     child != NONE; child = spans[child].next_sibling)
		add_sibling(matcher, &matcher->earlier, &spans[child].match,
		            child);
	for (uint32_t i = 0; i < node->child_count; i++) {
		uint32_t child = tree->order.items[node->first_child + i];
		add_sibling(matcher, &matcher->later, &tree->nodes[child].match,
		            child);
	}
}

static void match_children(struct run_matcher *matcher, uint32_t id)
{
	uint32_t parent = matcher->spans[id];

	list_siblings(matcher, id);
	pair_siblings(&matcher->earlier, &matcher->later);

	uint32_t last = matcher->earlier.list.count
	                        ? VECTOR_LAST(&matcher->earlier.list)->id
	                        : NONE;
	FOR_EACH (child, &matcher->later.list) {
		if (child->partner == NONE && child->thresholded &&
		    matcher->intervals->lengths.count > 0) {
			matcher->tree.nodes[child->id].merged = true;
			matcher->intervals->merged = true;
		} else if (child->partner == NONE) {
			child->partner = add_span(matcher, child->id, parent);

			struct union_span *spans =
				matcher->intervals->spans.items;
			if (last == NONE)
				spans[parent].first_child = child->partner;
			else
				spans[last].next_sibling = child->partner;
			last = child->partner;
		}
		matcher->spans[child->id] = child->partner;
	}
}

void note_start(struct intervals *intervals, struct interval_start start)
{
	struct union_span *span =
		&intervals->spans.items[start.interval / PART_COUNT];
	enum span_part part = start.interval % PART_COUNT;

	if (!span->has[part])
		span->follows[part] = start.follows;
	else if (span->follows[part] != start.follows)
		VECTOR_PUSH(&intervals->starts, start);
	span->has[part] = true;
}

static void record_interval(struct run_matcher *matcher, uint32_t id,
                            enum span_part part)
{
	struct intervals *intervals = matcher->intervals;
	const struct span_node *node = &matcher->tree.nodes[id];
	uint32_t interval = matcher->spans[id] * PART_COUNT + part;
	uint32_t run = (uint32_t)intervals->lengths.count - 1;
	uint32_t follows = node->follows[part] == NONE
	                           ? NONE
	                           : matcher->spans[node->follows[part]];

	note_start(intervals,
	           (struct interval_start){ interval, follows, run });
	if (interval < intervals->first_count)
		(*VECTOR_LAST(&intervals->lengths))[interval] =
			node->intervals[part];
}

static void record_run(struct run_matcher *matcher)
{
	struct intervals *intervals = matcher->intervals;

	if (intervals->lengths.count == 0)
		intervals->first_count = intervals->spans.count * PART_COUNT;

	int64_t *lengths = ALLOCATE(int64_t, intervals->first_count);
	for (size_t i = 0; i < intervals->first_count; i++)
		lengths[i] = UNKNOWN;
	VECTOR_PUSH(&intervals->lengths, lengths);

	FOR_EACH (id, &matcher->tree.order) {
		if (matcher->spans[*id] == NONE)
			continue;

		struct union_span *span =
			&intervals->spans.items[matcher->spans[*id]];
		if (++span->runs == intervals->lengths.count)
			span->odd_run = span->runs;
		for (enum span_part part = 0; part < PART_COUNT; part++) {
			if (known(matcher->tree.nodes[*id].intervals[part]))
				record_interval(matcher, *id, part);
		}
	}
}

/* Includes phases inside a thresholded one: clock skew can change nesting. */
static void note_thresholded(struct intervals *intervals, const struct run *run)
{
	FOR_EACH (phase, &run->phases) {
		if (phase->thresholded || (phase->summed && run->traced) ||
		    (phase->parent != NONE &&
		     run->phases.items[phase->parent].thresholded))
			map_put(&intervals->thresholded, phase_name_key(phase),
			        true);
	}
}

void intervals_add(struct intervals *intervals, const struct run *run,
                   bool by_counter)
{
	struct run_matcher matcher = { .intervals = intervals,
		                       .tree = span_tree_of(run, by_counter) };

	matcher.spans = ALLOCATE(uint32_t, matcher.tree.root + 1);
	for (uint32_t id = 0; id < matcher.tree.root; id++)
		matcher.spans[id] = NONE;
	if (intervals->spans.count == 0)
		add_span(&matcher, matcher.tree.root, NONE);
	note_thresholded(intervals, run);
	FOR_EACH (id, &matcher.tree.order) {
		if (matcher.spans[*id] != NONE &&
		    matcher.tree.nodes[*id].child_count > 0)
			match_children(&matcher, *id);
	}
	span_tree_cut(&matcher.tree);
	record_run(&matcher);

	free(matcher.spans);
	span_tree_release(&matcher.tree);
	VECTOR_RELEASE(&matcher.earlier.list);
	VECTOR_RELEASE(&matcher.later.list);
	buffer_release(&matcher.label);
}

void intervals_release(struct intervals *intervals)
{
	FOR_EACH (lengths, &intervals->lengths)
		free(*lengths);
	VECTOR_RELEASE(&intervals->lengths);
	VECTOR_RELEASE(&intervals->starts);
	VECTOR_RELEASE(&intervals->spans);
	map_release(&intervals->thresholded);
	pool_release(&intervals->strings);
}
