#include "import/formats/chrome_events.h"

#include "base/hash.h"
#include "base/text.h"

enum {
	/* How far down its stack an `e` event looks for the `b` of its name. */
	MAX_SEARCH_DEPTH = 256
};

struct begun_phase {
	struct phase phase; /* its name is NULL in an unused entry */
	uint32_t below;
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
		.free_list = NONE,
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

static void open_phase(struct chrome_events *events,
                       const struct chrome_event *event, uint64_t key)
{
	struct begun_phase entry = { make_phase(events, event),
		                     map_get(&events->stack_tops, key) };
	uint32_t at = events->free_list;

	if (at == NONE) {
		at = (uint32_t)events->open.count;
		VECTOR_PUSH(&events->open, entry);
	} else {
		events->free_list = events->open.items[at].below;
		events->open.items[at] = entry;
	}
	map_put(&events->stack_tops, key, at);
}

/* Unlinks the entry that the event ends, and returns its index or NONE. */
static uint32_t pop_phase(struct chrome_events *events,
                          const struct chrome_event *event)
{
	struct begun_phase *open = events->open.items;
	uint64_t key = stack_key(event);
	uint32_t above = NONE, at = map_get(&events->stack_tops, key);
	bool by_name = event->type == 'e' && event->name && *event->name;

	for (unsigned depth = 0;
	     by_name && at != NONE && open[at].phase.name != event->name;
	     depth++) {
		above = at;
		at = depth < MAX_SEARCH_DEPTH ? open[at].below : NONE;
	}
	if (at != NONE && above == NONE)
		map_put(&events->stack_tops, key, open[at].below);
	else if (at != NONE)
		open[above].below = open[at].below;
	return at;
}

static const char *close_phase(struct chrome_events *events,
                               const struct chrome_event *event)
{
	struct run *run = events->profile->run;
	uint32_t at = pop_phase(events, event);

	if (at == NONE) {
		run_note(run,
		         "Phases that end without a beginning are left out.");
		return NULL;
	}

	struct begun_phase *entry = &events->open.items[at];
	struct phase *phase = VECTOR_PUSH(&run->phases, entry->phase);
	phase->wall_ns = measure_subtract(event->time_ns, phase->start_ns);
	if (!phase->args[0])
		phase->args = copy_args(run, event);
	*entry = (struct begun_phase){ .below = events->free_list };
	events->free_list = at;
	if (phase->wall_ns < 0)
		return "an event ends before it begins";
	return phase->wall_ns > MEASURE_LIMIT ? "an event lasts for years"
	                                      : NULL;
}

/* LLVM appends a "Total NAME" event for each name, on made-up threads. */
static bool is_total(const struct chrome_event *event)
{
	return (event->has_average || event->time_ns == 0) && event->name &&
	       text_starts(event->name, "Total ");
}

static bool is_gc_pause(const struct chrome_event *event)
{
	return text_equal(event->category, "gc") ||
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
	if (!known(event->wall_ns))
		open_phase(events, event, 0);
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
	if (event->type == 'E' || event->type == 'e')
		return close_phase(events, event);
	if (text_equal(event->category, "run") && event->name &&
	    text_starts(event->name, "scalac-"))
		events->from_scalac = true;
	open_phase(events, event, stack_key(event));
	return NULL;
}

static void end_open_phases(struct chrome_events *events)
{
	for (size_t at = events->open.count; at-- > 0;) {
		struct phase phase = events->open.items[at].phase;
		if (!phase.name)
			continue;

		int64_t wall_ns =
			measure_subtract(events->latest_ns, phase.start_ns);
		phase.wall_ns = MIN(wall_ns, MEASURE_LIMIT);
		phase.unfinished = true;
		VECTOR_PUSH(&events->profile->run->phases, phase);
		profile_warn(events->profile,
		             "cut short: some events never end");
	}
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

void chrome_events_finish(struct chrome_events *events, int64_t beginning_ns)
{
	struct profile *profile = events->profile;

	end_open_phases(events);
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
}

void chrome_events_release(struct chrome_events *events)
{
	VECTOR_RELEASE(&events->open);
	VECTOR_RELEASE(&events->names);
	map_release(&events->stack_tops);
}
