#include "model/nesting.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "model/gc_pauses.h"

/* Profiles round starts and lengths to microseconds, each on its own. */
#define ROUNDING_NS (2 * MICROSECOND)

/* How far a profile's clock may be from the clock of the trace. */
#define SKEW_NS (100 * MICROSECOND)

enum {
	MAX_REORDERED = 16 /* how far undo_skew() moves a phase */
};

struct phase_span {
	int64_t start_ns;
	int64_t end_ns;
	uint32_t thread;
	uint32_t phase;
	bool has_parent; /* its reader gave it a parent */
	bool from_trace; /* timed by a marker, not by a compiler's profile */
};

struct nester {
	struct run *run;
	bool merged;
	uint32_t *threads; /* from threads_identify() */
	/* The timed phases, by thread, each before the phases inside it. */
	VECTOR(uint32_t) order;
	/* For each phase, how much of its end a later phase overlaps. */
	int64_t *crossed_ns;
};

uint32_t *threads_identify(const struct run *run)
{
	uint32_t *firsts = ALLOCATE(uint32_t, run->threads.count);
	struct map seen = { 0 };

	for (uint32_t id = 0; id < run->threads.count; id++) {
		const struct thread *thread = &run->threads.items[id];
		uint64_t key = hash_combine(hash_combine(0, thread->process),
		                            (uint64_t)thread->tid);

		firsts[id] = thread->process == NONE || thread->tid <= 0
		                     ? id
		                     : map_get_or_put(&seen, key, id);
	}
	map_release(&seen);
	return firsts;
}

/*
 * The tree of phases, kept apart because a small struct is faster to walk.
 */
struct phase_links {
	uint32_t parent;
	uint32_t first_child;
	uint32_t next_sibling;
};

static struct phase_links *link_phases(const struct run *run)
{
	struct phase_links *links =
		ALLOCATE(struct phase_links, run->phases.count);

	for (size_t id = 0; id < run->phases.count; id++)
		links[id] = (struct phase_links){ NONE, NONE, NONE };
	for (uint32_t id = 0; id < run->phases.count; id++) {
		uint32_t parent = run->phases.items[id].parent;
		if (parent == NONE)
			continue;
		links[id].parent = parent;
		links[id].next_sibling = links[parent].first_child;
		links[parent].first_child = id;
	}
	return links;
}

bool *phases_inside_own_group(const struct run *run, const uint32_t *groups,
                              size_t count)
{
	bool *inside = ALLOCATE(bool, run->phases.count);
	uint32_t *depths = ALLOCATE(uint32_t, count);
	struct phase_links *links = link_phases(run);

	for (uint32_t root = 0; root < run->phases.count; root++) {
		uint32_t at = links[root].parent == NONE ? root : NONE;

		while (at != NONE) {
			if (groups[at] != NONE)
				inside[at] = depths[groups[at]]++ > 0;

			uint32_t next = links[at].first_child;
			for (; next == NONE && at != NONE;
			     at = links[at].parent) {
				if (groups[at] != NONE)
					depths[groups[at]]--;
				next = links[at].next_sibling;
			}
			at = next;
		}
	}
	free(links);
	free(depths);
	return inside;
}

static bool is_in_scope(const struct nester *nester, const struct phase *phase)
{
	return !nester->merged || phase->process != NONE;
}

static struct phase_span span_of(const struct nester *nester, uint32_t id)
{
	const struct phase *phase = &nester->run->phases.items[id];

	return (struct phase_span){ phase->start_ns,
		                    phase_end_ns(phase),
		                    nester->threads[phase->thread],
		                    id,
		                    phase->parent != NONE,
		                    phase->call != 0 };
}

/* Of two phases that start together, the outer comes first. */
static int compare_ties(const void *left, const void *right, void *nester)
{
	struct phase_span a =
		span_of(nester, ((const struct keyed *)left)->index);
	struct phase_span b =
		span_of(nester, ((const struct keyed *)right)->index);

	if (a.end_ns != b.end_ns)
		return COMPARE(b.end_ns, a.end_ns);
	if (a.has_parent != b.has_parent)
		return COMPARE(a.has_parent, b.has_parent);
	return COMPARE(b.phase, a.phase);
}

static bool is_placed_by_time(const struct phase *phase)
{
	return phase_is_timed(phase) && phase->thread != NONE;
}

/* Whether `next` starts after `span` only because their clocks differ. */
static bool is_late_by_skew(const struct phase_span *next,
                            const struct phase_span *span)
{
	int64_t lag_ns = next->start_ns - span->start_ns;

	return next->thread == span->thread &&
	       next->from_trace != span->from_trace && lag_ns <= SKEW_NS &&
	       lag_ns < span->end_ns - next->start_ns &&
	       next->end_ns - next->start_ns > span->end_ns - span->start_ns;
}

/*
 * When a marker's phase and a profile's phase start at nearly the same time,
 * clock skew may have put the inner one first. Moves the longer one ahead.
 */
static void undo_skew(struct nester *nester)
{
	uint32_t *order = nester->order.items;

	for (size_t i = 1; i < nester->order.count; i++) {
		struct phase_span span = span_of(nester, order[i]);
		size_t at = i;

		for (; at > 0 && i - at < MAX_REORDERED; at--) {
			struct phase_span before =
				span_of(nester, order[at - 1]);
			if (!is_late_by_skew(&span, &before))
				break;
			order[at] = before.phase;
		}
		order[at] = span.phase;
	}
}

static void break_ties(struct nester *nester, struct keyed *items, size_t count)
{
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && items[end].key == items[first].key)
			end++;
		if (end - first > 1)
			qsort_r(items + first, end - first, sizeof *items,
			        compare_ties, nester);
	}
}

/* Sorts the timed phases by thread and start, into `nester->order`. */
static void sort_phases(struct nester *nester)
{
	const struct phase *phases = nester->run->phases.items;
	VECTOR(struct keyed) timed = { 0 };
	bool from_trace = false;

	for (uint32_t id = 0; id < nester->run->phases.count; id++) {
		if (!is_in_scope(nester, &phases[id]) ||
		    !is_placed_by_time(&phases[id]))
			continue;
		VECTOR_PUSH(&timed, (struct keyed){ phases[id].start_ns, id });
		from_trace = from_trace || phases[id].call != 0;
	}
	sort_by_key(timed.items, timed.count);
	break_ties(nester, timed.items, timed.count);
	if (nester->run->threads.count > 1) {
		FOR_EACH (item, &timed)
			item->key = nester->threads[phases[item->index].thread];
		sort_by_key(timed.items, timed.count);
	}
	FOR_EACH (item, &timed)
		VECTOR_PUSH(&nester->order, item->index);
	VECTOR_RELEASE(&timed);
	if (from_trace)
		undo_skew(nester);
}

/*
 * Allows for rounding and skew. `inner` must come after `outer` in order.
 */
static bool encloses(const struct phase_span *outer,
                     const struct phase_span *inner)
{
	int64_t shared = outer->end_ns - inner->start_ns;
	int64_t overhang = inner->end_ns - outer->end_ns;
	int64_t slack =
		outer->from_trace == inner->from_trace ? ROUNDING_NS : SKEW_NS;

	return outer->thread == inner->thread && shared > 0 &&
	       overhang <= slack && overhang < shared;
}

/*
 * A phase keeps the parent that its reader gave it, unless `outer` comes from
 * another source and fits between the two.
 */
static bool becomes_parent(const struct phase *phases, uint32_t outer,
                           const struct phase *phase)
{
	return phase->parent == NONE ||
	       (phases[outer].thread != phase->thread &&
	        phases[outer].wall_ns > phase->wall_ns &&
	        phases[outer].wall_ns < phases[phase->parent].wall_ns);
}

/* `next` comes after `span` in order, and is not inside it. */
static void note_crossing(struct nester *nester, const struct phase_span *span,
                          const struct phase_span *next)
{
	if (span->thread == next->thread && next->start_ns < span->end_ns &&
	    next->end_ns > span->end_ns)
		nester->crossed_ns[span->phase] =
			span->end_ns - MAX(next->start_ns, span->start_ns);
}

static void find_parents(struct nester *nester)
{
	struct phase *phases = nester->run->phases.items;
	bool *opened = ALLOCATE(bool, nester->run->phases.count);
	VECTOR(struct phase_span) open = { 0 };

	FOR_EACH (id, &nester->order) {
		struct phase_span span = span_of(nester, *id);
		struct phase *phase = &phases[*id];

		/* Skip a phase that precedes its parent, to avoid cycles. */
		if (phase->parent != NONE && !opened[phase->parent])
			continue;
		while (open.count && !encloses(VECTOR_LAST(&open), &span))
			note_crossing(nester, &open.items[--open.count], &span);

		uint32_t outer = open.count ? VECTOR_LAST(&open)->phase : NONE;
		if (outer != NONE && becomes_parent(phases, outer, phase))
			phase->parent = outer;
		opened[*id] = true;
		VECTOR_PUSH(&open, span);
	}
	VECTOR_RELEASE(&open);
	free(opened);
}

/*
 * The time that a phase spent in its children or in a phase that crosses it,
 * and when the last child ended.
 */
struct child_time {
	int64_t total_ns;
	int64_t until_ns;
};

static void add_child_time(struct child_time *child_time,
                           const struct phase *parent, int64_t crossed_ns,
                           const struct phase *child)
{
	int64_t from = MAX(child->start_ns, child_time->until_ns);
	int64_t to = phase_end_ns(child);

	if (phase_is_timed(parent))
		to = MIN(to, phase_end_ns(parent) - crossed_ns);
	if (to > from) {
		child_time->total_ns =
			measure_add(child_time->total_ns, to - from);
		child_time->until_ns = to;
	}
}

static struct child_time *measure_children(const struct nester *nester)
{
	const struct run *run = nester->run;
	const struct phase *phases = run->phases.items;
	struct child_time *child_times =
		ALLOCATE(struct child_time, run->phases.count);

	for (size_t id = 0; id < run->phases.count; id++)
		child_times[id] = (struct child_time){
			measure_add(phases[id].summed_ns,
			            nester->crossed_ns[id]),
			phases[id].start_ns
		};
	FOR_EACH (id, &nester->order) {
		uint32_t parent = phases[*id].parent;
		if (parent != NONE)
			add_child_time(&child_times[parent], &phases[parent],
			               nester->crossed_ns[parent],
			               &phases[*id]);
	}
	FOR_EACH (phase, &run->phases) {
		if (phase->parent == NONE || is_placed_by_time(phase))
			continue;
		int64_t *total = &child_times[phase->parent].total_ns;
		*total = measure_add(*total, phase->wall_ns);
	}
	return child_times;
}

static void derive_self_times(const struct nester *nester)
{
	struct child_time *child_times = measure_children(nester);
	const struct child_time *child_time = child_times;

	FOR_EACH (phase, &nester->run->phases) {
		int64_t covered_ns = child_time++->total_ns;
		if (!is_in_scope(nester, phase) || phase->overlaps ||
		    !known(phase->wall_ns))
			continue;

		/* A reader may know of children that are not in the list. */
		int64_t self_ns =
			MAX(measure_subtract(phase->wall_ns, covered_ns), 0);
		phase->self_ns =
			MIN(known_or(phase->self_ns, self_ns), self_ns);
	}
	free(child_times);
}

/*
 * A phase that crosses another hides it from the ancestors of what lies inside
 * both, so only the times show that recursion.
 */
static void mark_recursion_by_time(const struct nester *nester,
                                   const uint32_t *names, size_t count)
{
	struct phase_span *outermost = ALLOCATE(struct phase_span, count);

	FOR_EACH (id, &nester->order) {
		struct phase_span span = span_of(nester, *id);
		struct phase_span *outer = &outermost[names[*id]];

		if (outer->end_ns > outer->start_ns && encloses(outer, &span))
			nester->run->phases.items[*id].recursive = true;
		else
			*outer = span;
	}
	free(outermost);
}

static void mark_recursion(const struct nester *nester)
{
	struct run *run = nester->run;
	uint32_t *names = ALLOCATE(uint32_t, run->phases.count);
	struct map ids = { 0 };

	for (size_t id = 0; id < run->phases.count; id++)
		names[id] = map_get_or_put(
			&ids, (uintptr_t)run->phases.items[id].name,
			(uint32_t)ids.count);

	bool *inside = phases_inside_own_group(run, names, ids.count);
	for (size_t id = 0; id < run->phases.count; id++)
		run->phases.items[id].recursive |= inside[id];
	mark_recursion_by_time(nester, names, ids.count);
	free(inside);
	free(names);
	map_release(&ids);
}

static void derive_gc_times(const struct nester *nester)
{
	struct run *run = nester->run;

	if (run->gc_pauses.count == 0)
		return;
	gc_pauses_join(run, !nester->merged);

	struct gc_index *pauses = gc_index_new(run);
	FOR_EACH (phase, &run->phases) {
		if (is_in_scope(nester, phase) && phase_is_timed(phase) &&
		    !known(phase->gc_ns))
			phase->gc_ns = gc_time_between(pauses, phase->process,
			                               phase->start_ns,
			                               phase_end_ns(phase));
	}
	free(pauses);
}

static void nest(struct run *run, bool merged)
{
	struct nester nester = { .run = run,
		                 .merged = merged,
		                 .threads = threads_identify(run),
		                 .crossed_ns =
		                         ALLOCATE(int64_t, run->phases.count) };

	sort_phases(&nester);
	find_parents(&nester);
	derive_self_times(&nester);
	mark_recursion(&nester);
	VECTOR_RELEASE(&nester.order);
	free(nester.threads);
	free(nester.crossed_ns);
	derive_gc_times(&nester);
}

void phases_nest(struct run *run)
{
	nest(run, false);
}

void phases_nest_merged(struct run *run)
{
	nest(run, true);
}
