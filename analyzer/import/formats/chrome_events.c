#include "import/formats/chrome_events.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/sort.h"
#include "base/text.h"

enum {
	/* How far down its stack an end looks for a beginning of its name. */
	MAX_SEARCH_DEPTH = 256
};

/* The beginning or the end of a phase. */
struct phase_edge {
	struct phase phase; /* of an end, only the name, args and start_ns */
	uint64_t stack;
	uint32_t below; /* the next beginning on the stack, or NONE */
	char type;      /* as in the event; 0 once it is paired */
};

struct thread_name {
	uint64_t key;
	const char *name;
};

const struct chrome_event blank_chrome_event = {
	.time_ns = UNKNOWN,
	.wall_ns = UNKNOWN,
	.process.number = UNKNOWN,
	.thread.number = UNKNOWN,
};

struct chrome_events chrome_events_start(struct profile *profile)
{
	return (struct chrome_events){
		.profile = profile,
		.latest_ns = UNKNOWN,
		.pid = UNKNOWN,
	};
}

static uint64_t id_key(uint64_t key, struct chrome_id id)
{
	return hash_combine(key, id.label ? (uintptr_t)id.label
	                                  : (uint64_t)id.number);
}

static uint64_t thread_key(const struct chrome_event *event)
{
	return id_key(id_key(0, event->process), event->thread);
}

/* `B` and `E` pair up on a thread, `b` and `e` by their category and id. */
static uint64_t stack_key(const struct chrome_event *event)
{
	if (event->type == 'B' || event->type == 'E')
		return thread_key(event);
	return hash_combine(id_key(event->async_id, event->process),
	                    (uintptr_t)event->category);
}

static uint32_t find_thread(struct chrome_events *events,
                            const struct chrome_event *event)
{
	struct run *run = events->profile->run;
	size_t count = run->threads.count;
	uint32_t id = profile_thread(events->profile, thread_key(event),
	                             event->thread.number);

	if (id < count)
		return id;
	if (event->thread.label)
		run->threads.items[id].name = event->thread.label;
	if (count > 0 && event->process.number != events->pid)
		events->profile->producer.several = true;
	events->pid = event->process.number;
	return id;
}

static const char *const *copy_args(struct run *run,
                                    const struct chrome_event *event)
{
	if (event->arg_count == 0)
		return no_strings;

	const char **list =
		ARENA_NEW(&run->arena, const char *, event->arg_count + 1);
	return memcpy(list, event->args, event->arg_count * sizeof *list);
}

static void note_module(struct chrome_events *events, const struct phase *phase)
{
	if (!phase->args[0] || strcmp(phase->name, "OptModule") != 0)
		return;
	if (events->module && events->module != phase->args[0])
		events->several_modules = true;
	events->module = phase->args[0];
}

static struct phase make_phase(struct chrome_events *events,
                               const struct chrome_event *event)
{
	struct run *run = events->profile->run;
	struct phase phase = blank_phase;

	phase.name =
		event->name && *event->name ? event->name : event->category;
	if (!phase.name)
		phase.name = pool_intern(&run->strings, "(unnamed)");
	phase.args = copy_args(run, event);
	phase.unit = event->unit;
	if (text_equal(event->category, "file") &&
	    text_ends(phase.name, ".scala"))
		phase.unit = phase.name;
	phase.start_ns = event->time_ns;
	phase.wall_ns = event->wall_ns;
	phase.thread = find_thread(events, event);
	note_module(events, &phase);
	return phase;
}

static bool is_end(char type)
{
	return type == 'E' || type == 'e';
}

static void add_beginning(struct chrome_events *events,
                          const struct chrome_event *event, uint64_t stack)
{
	VECTOR_PUSH(&events->edges,
	            (struct phase_edge){ make_phase(events, event), stack, NONE,
	                                 event->type });
}

static void note_problem(struct chrome_events *events,
                         const struct phase *phase, const char *problem)
{
	if (!events->problem)
		events->problem = pool_format(&events->profile->run->strings,
		                              "the event \"%.80s\" %s",
		                              phase->name, problem);
}

static void join_edges(struct chrome_events *events,
                       struct phase_edge *beginning, const struct phase *end)
{
	struct phase phase = beginning->phase;

	beginning->type = 0;
	phase.wall_ns = measure_subtract(end->start_ns, phase.start_ns);
	if (!phase.args[0])
		phase.args = end->args;
	if (phase.wall_ns < 0 || phase.wall_ns > MEASURE_LIMIT)
		note_problem(events, &phase, "lasts for years");
	else
		VECTOR_PUSH(&events->profile->run->phases, phase);
}

static void add_end(struct chrome_events *events,
                    const struct chrome_event *event)
{
	struct phase_edge *last =
		events->edges.count ? VECTOR_LAST(&events->edges) : NULL;
	struct phase_edge end = {
		.phase.name = event->name && *event->name ? event->name : NULL,
		.phase.args = copy_args(events->profile->run, event),
		.phase.start_ns = event->time_ns,
		.stack = stack_key(event),
		.type = event->type,
	};

	/*
	 * LLVM writes each `b` with its `e`, and gives all one name and id.
	 * Sorting would mix up two headers that begin in the same microsecond.
	 */
	if (last && last->type == 'b' && end.type == 'e' &&
	    last->stack == end.stack && last->phase.name == end.phase.name &&
	    last->phase.start_ns <= event->time_ns) {
		join_edges(events, last, &end.phase);
		events->edges.count--;
	} else {
		VECTOR_PUSH(&events->edges, end);
	}
}

/* Unlinks the beginning that belongs to `end`, and returns it or NULL. */
static struct phase_edge *pop_beginning(struct phase_edge *edges,
                                        struct map *stack_tops,
                                        const struct phase_edge *end)
{
	uint32_t top = map_get(stack_tops, end->stack), above = NONE, at = top;

	for (unsigned depth = 0; end->phase.name && at != NONE &&
	                         edges[at].phase.name != end->phase.name;
	     depth++) {
		above = at;
		at = depth < MAX_SEARCH_DEPTH ? edges[at].below : NONE;
	}
	/* An `E` need not repeat the name of its `B`. */
	if (at == NONE && end->type == 'E')
		at = top;
	if (at == NONE)
		return NULL;
	if (at == top)
		map_put(stack_tops, end->stack, edges[at].below);
	else
		edges[above].below = edges[at].below;
	return &edges[at];
}

static void pair_edges(struct chrome_events *events)
{
	struct phase_edge *edges = events->edges.items;
	struct keyed *order = ALLOCATE(struct keyed, events->edges.count);
	struct map stack_tops = { 0 };

	for (uint32_t id = 0; id < events->edges.count; id++)
		order[id] = (struct keyed){ edges[id].phase.start_ns, id };
	sort_by_key(order, events->edges.count);
	for (size_t i = 0; i < events->edges.count; i++) {
		struct phase_edge *edge = &edges[order[i].index];

		if (!is_end(edge->type)) {
			edge->below = map_get(&stack_tops, edge->stack);
			map_put(&stack_tops, edge->stack, order[i].index);
			continue;
		}

		struct phase_edge *beginning =
			pop_beginning(edges, &stack_tops, edge);
		if (beginning) {
			join_edges(events, beginning, &edge->phase);
			edge->type = 0;
		}
	}
	map_release(&stack_tops);
	free(order);
}

/* LLVM appends a "Total NAME" event for each name, on made-up threads. */
static bool is_total(const struct chrome_event *event)
{
	return (event->has_average || event->time_ns == 0) && event->name &&
	       text_starts(event->name, "Total ");
}

/* Bazel repeats the actions of its critical path on a made-up thread. */
static bool is_copy(const struct chrome_event *event)
{
	return text_equal(event->category, "critical path component");
}

static bool is_gc_pause(const struct chrome_event *event)
{
	return text_equal(event->category, "gc") ||
	       text_equal(event->category, "gc notification") ||
	       text_equal(event->thread.label, "GC");
}

static void add_complete(struct chrome_events *events,
                         const struct chrome_event *event)
{
	struct run *run = events->profile->run;

	if (is_total(event)) {
		events->has_totals = true;
		return;
	}
	if (is_copy(event))
		return;
	if (!known(event->wall_ns))
		add_beginning(events, event, 0);
	else if (is_gc_pause(event))
		VECTOR_PUSH(&run->gc_pauses,
		            (struct gc_pause){ NONE, event->time_ns,
		                               event->wall_ns, event->name,
		                               event->cause });
	else
		VECTOR_PUSH(&run->phases, make_phase(events, event));
	events->latest_ns = MAX(events->latest_ns,
	                        measure_add(event->time_ns, event->wall_ns));
}

const char *chrome_events_add(struct chrome_events *events,
                              const struct chrome_event *event)
{
	if (event->type == 'M' && event->name_arg &&
	    text_equal(event->name, "thread_name"))
		VECTOR_PUSH(&events->names,
		            (struct thread_name){ thread_key(event),
		                                  event->name_arg });
	if (!strchr("XBEbe", event->type))
		return NULL;
	if (!known(event->time_ns))
		return "an event has no time in \"ts\"";
	if (event->type == 'X') {
		add_complete(events, event);
		return NULL;
	}

	events->latest_ns = MAX(events->latest_ns, event->time_ns);
	if (is_end(event->type)) {
		add_end(events, event);
		return NULL;
	}
	if (text_equal(event->category, "run") && event->name &&
	    text_starts(event->name, "scalac-"))
		events->from_scalac = true;
	add_beginning(events, event, stack_key(event));
	return NULL;
}

static void end_open_phase(struct chrome_events *events, struct phase phase)
{
	int64_t wall_ns = measure_subtract(events->latest_ns, phase.start_ns);

	phase.wall_ns = MIN(wall_ns, MEASURE_LIMIT);
	phase.unfinished = true;
	VECTOR_PUSH(&events->profile->run->phases, phase);
	profile_warn(events->profile, "cut short: some events never end");
}

/* Goes backwards through the file, so that inner phases end first. */
static void settle_unpaired(struct chrome_events *events)
{
	struct map lone_ends = { 0 };

	for (size_t at = events->edges.count; at-- > 0;) {
		const struct phase_edge *edge = &events->edges.items[at];

		if (!edge->type)
			continue;
		if (is_end(edge->type)) {
			map_put(&lone_ends, edge->stack, true);
			run_note(events->profile->run,
			         "Phases that end without a beginning are left "
			         "out.");
		} else if (edge->type == 'B' &&
		           map_get(&lone_ends, edge->stack) != NONE) {
			note_problem(events, &edge->phase,
			             "ends before it begins");
		} else {
			end_open_phase(events, edge->phase);
		}
	}
	map_release(&lone_ends);
}

static void name_threads(const struct chrome_events *events)
{
	struct profile *profile = events->profile;

	FOR_EACH (given, &events->names) {
		uint32_t id = map_get(&profile->threads, given->key);
		if (id != NONE && *given->name)
			profile->run->threads.items[id].name = given->name;
	}
}

const char *chrome_events_finish(struct chrome_events *events,
                                 int64_t beginning_ns)
{
	struct profile *profile = events->profile;

	pair_edges(events);
	settle_unpaired(events);
	name_threads(events);
	if (events->has_totals) {
		FOR_EACH (phase, &profile->run->phases)
			phase->thresholded = true;
	}

	int64_t first_ns = profile_rebase(profile);
	if (known(beginning_ns))
		profile->run->unix_ns = measure_add(beginning_ns, first_ns);
	else if (events->from_scalac)
		profile->run->monotonic_ns = first_ns;
	if (events->pid > 0 && events->pid <= INT32_MAX)
		profile->producer.pid = (int32_t)events->pid;
	/* clang names its module after the source file, but zig does not. */
	if (events->module && !events->several_modules &&
	    strchr(events->module, '.'))
		profile->producer.unit = events->module;
	profile->producer.named_by_file =
		!profile->producer.several && !events->from_scalac;
	return events->problem;
}

void chrome_events_release(struct chrome_events *events)
{
	VECTOR_RELEASE(&events->edges);
	VECTOR_RELEASE(&events->names);
}
