/*
 * The eventlog of a Haskell program, such as GHC itself. It has garbage
 * collections, thread switches, and the messages that start and end phases.
 *
 * Each capability (the runtime's virtual CPU) writes its own blocks, so the
 * file is not in time order. We collect the events, sort them, and replay them.
 */

#include "base/hash.h"
#include "import/formats/eventlog.h"
#include "import/formats/labels.h"
#include "import/importer.h"
#include "import/scan.h"

#include <inttypes.h>

enum ghc_event_type {
	RUN_THREAD = 1,
	STOP_THREAD = 2,
	GC_START = 9,
	GC_END = 10,
	USER_MESSAGE = 19,
	PROCESS_ID = 32,
	WALL_CLOCK_TIME = 43,
	THREAD_LABEL = 44,
	GC_STATISTICS = 53,
	USER_MARKER = 58,
};

/* An event that is kept for the replay. */
struct ghc_event {
	int64_t time_ns;
	uint32_t order;
	uint32_t subject; /* a thread, a generation or a message */
	uint16_t type;
	uint16_t capability;
};

struct phase_message {
	struct phase phase; /* has only its name, arguments and unit */
	const char *label;  /* the same at the start and the end */
	bool starts;
};

/*
 * An open phase is on two stacks of phases with its label: one for its thread,
 * and one for all threads, because another thread may end it.
 */
struct stack_links {
	uint32_t below_on_thread;
	uint32_t below_anywhere;
	bool closed;
};

struct thread_label {
	uint32_t thread;
	const char *name;
};

struct thread_state {
	int64_t running_since_ns;             /* or UNKNOWN */
	const struct ghc_event *last_message; /* NULL after a duplicate */
};

struct ghc_reader {
	struct profile *profile;
	VECTOR(struct ghc_event) events;
	VECTOR(struct phase_message) messages;
	struct map message_ids; /* by a hash of the text */
	VECTOR(struct thread_label) labels;
	int64_t end_ns;

	VECTOR(struct thread_state) threads;
	struct map running;               /* the latest thread, by capability */
	VECTOR(struct stack_links) links; /* by phase */
	struct map stack_tops;
	unsigned collecting; /* how many capabilities are in a GC */
};

/* In `START 3 request`, 3 is an argument, as it is for ghc-events-analyze. */
static void name_user_phase(struct profile *profile, struct phase *phase,
                            struct bytes label)
{
	struct bytes name = label;
	int64_t number;

	if (scan_integer(&name, &number) && scan_blanks(&name) &&
	    name.size > 0) {
		const char *argument =
			pool_format(&profile->run->strings, "%" PRId64, number);
		phase->args = run_strings(profile->run, &argument, 1);
		label = name;
	}
	phase->name = profile_intern(profile, label);
}

/* Returns NONE for a message that neither starts nor ends a phase. */
static uint32_t find_message(struct ghc_reader *reader, struct bytes text)
{
	uint64_t key = hash_bytes(0, text.data, text.size);
	uint32_t id = map_get(&reader->message_ids, key);
	struct phase_message message = { .phase = blank_phase };

	if (id != NONE)
		return id;
	message.starts = bytes_start(text, "START ") ||
	                 bytes_start(text, "GHC:started:");
	if (scan_text(&text, "GHC:started: ") ||
	    scan_text(&text, "GHC:finished: "))
		ghc_label(reader->profile, &message.phase, text);
	else if ((message.starts || bytes_start(text, "STOP ")) &&
	         scan_past(&text, " ", NULL))
		name_user_phase(reader->profile, &message.phase,
		                bytes_trim(text));
	else
		return NONE;

	message.label = profile_intern(reader->profile, bytes_trim(text));
	id = (uint32_t)reader->messages.count;
	VECTOR_PUSH(&reader->messages, message);
	map_put(&reader->message_ids, key, id);
	return id;
}

static void read_wall_clock(struct run *run, struct bytes body, int64_t time_ns)
{
	uint64_t seconds = eventlog_take(&body, sizeof(uint64_t));
	uint64_t fraction = eventlog_take(&body, sizeof(uint32_t));

	if (seconds > 0 && seconds < INT64_MAX / SECOND / 2)
		run->unix_ns =
			(int64_t)seconds * SECOND + (int64_t)fraction - time_ns;
}

static void keep_event(struct ghc_reader *reader,
                       const struct eventlog_event *event)
{
	struct profile *profile = reader->profile;
	struct bytes body = event->body;
	/* Most bodies begin with a thread, or a set of capabilities. */
	uint32_t subject = (uint32_t)eventlog_take(&body, sizeof(uint32_t));

	reader->end_ns = MAX(reader->end_ns, event->time_ns);
	switch (event->type) {
	case RUN_THREAD:
	case STOP_THREAD:
	case GC_START:
	case GC_END:
		break;
	case GC_STATISTICS:
		subject = (uint32_t)eventlog_take(&body, sizeof(uint16_t));
		break;
	case USER_MESSAGE:
	case USER_MARKER:
		subject = find_message(reader, event->body);
		if (subject == NONE)
			return;
		break;
	case THREAD_LABEL:
		VECTOR_PUSH(&reader->labels,
		            (struct thread_label){
				    subject, profile_intern(profile, body) });
		return;
	case PROCESS_ID:
		profile->producer.pid =
			(int32_t)eventlog_take(&body, sizeof(uint32_t));
		return;
	case WALL_CLOCK_TIME:
		read_wall_clock(profile->run, body, event->time_ns);
		return;
	default:
		return;
	}
	VECTOR_PUSH(&reader->events,
	            (struct ghc_event){ event->time_ns,
	                                (uint32_t)reader->events.count, subject,
	                                event->type, event->capability });
}

static uint32_t find_thread(struct ghc_reader *reader, uint64_t key,
                            int64_t tid)
{
	uint32_t id = profile_thread(reader->profile, key, tid);

	if (id == reader->threads.count)
		VECTOR_PUSH(&reader->threads,
		            (struct thread_state){ UNKNOWN, NULL });
	return id;
}

static void stop_thread(struct ghc_reader *reader, uint32_t id, int64_t time_ns)
{
	if (id == NONE)
		return;

	struct thread *thread = &reader->profile->run->threads.items[id];
	int64_t *since_ns = &reader->threads.items[id].running_since_ns;
	thread->run_ns = measure_add(thread->run_ns,
	                             measure_subtract(time_ns, *since_ns));
	*since_ns = UNKNOWN;
}

static void run_thread(struct ghc_reader *reader, const struct ghc_event *event)
{
	uint32_t id = find_thread(reader, event->subject, event->subject);

	stop_thread(reader, id, event->time_ns);
	reader->threads.items[id].running_since_ns = event->time_ns;
	map_put(&reader->running, event->capability, id);
}

/* Without scheduler events, each capability stands in for a thread. */
static uint32_t current_thread(struct ghc_reader *reader, uint16_t capability)
{
	struct run *run = reader->profile->run;
	uint32_t id = map_get(&reader->running, capability);

	if (id != NONE)
		return id;
	id = find_thread(reader, UINT64_MAX - capability, UNKNOWN);
	run->threads.items[id].name =
		pool_format(&run->strings, "capability %u", capability);
	map_put(&reader->running, capability, id);
	return id;
}

static uint64_t stack_key(const struct phase_message *message, uint32_t thread)
{
	return hash_combine(hash_combine(0, (uintptr_t)message->label), thread);
}

static void start_phase(struct ghc_reader *reader,
                        const struct phase_message *message, uint32_t thread,
                        int64_t time_ns)
{
	struct run *run = reader->profile->run;
	uint32_t id = (uint32_t)run->phases.count;
	uint64_t on_thread = stack_key(message, thread),
		 anywhere = stack_key(message, NONE);
	struct phase *phase = VECTOR_PUSH(&run->phases, message->phase);

	phase->start_ns = time_ns;
	phase->thread = thread;
	VECTOR_PUSH(&reader->links,
	            (struct stack_links){
			    map_get(&reader->stack_tops, on_thread),
			    map_get(&reader->stack_tops, anywhere), false });
	map_put(&reader->stack_tops, on_thread, id);
	map_put(&reader->stack_tops, anywhere, id);
}

/* Returns the latest open phase with this label. `thread` NONE means any. */
static uint32_t find_open(struct ghc_reader *reader,
                          const struct phase_message *message, uint32_t thread)
{
	const struct stack_links *links = reader->links.items;
	uint64_t key = stack_key(message, thread);
	uint32_t id = map_get(&reader->stack_tops, key);

	while (id != NONE && links[id].closed)
		id = thread == NONE ? links[id].below_anywhere
		                    : links[id].below_on_thread;
	map_put(&reader->stack_tops, key, id);
	return id;
}

static void end_phase(struct ghc_reader *reader,
                      const struct phase_message *message, uint32_t thread,
                      int64_t time_ns)
{
	struct run *run = reader->profile->run;
	uint32_t id = find_open(reader, message, thread);

	if (id == NONE)
		id = find_open(reader, message, NONE);
	if (id == NONE) {
		run_note(run,
		         "Phases that end without a beginning are left out.");
		return;
	}
	run->phases.items[id].wall_ns =
		time_ns - run->phases.items[id].start_ns;
	reader->links.items[id].closed = true;
}

/* GHC logs each start and end twice: as a marker, and then as a message. */
static void replay_message(struct ghc_reader *reader,
                           const struct ghc_event *event)
{
	const struct phase_message *message =
		&reader->messages.items[event->subject];
	uint32_t thread = current_thread(reader, event->capability);
	const struct ghc_event **last_message =
		&reader->threads.items[thread].last_message;
	bool duplicate = *last_message &&
	                 (*last_message)->subject == event->subject &&
	                 (*last_message)->type != event->type;

	*last_message = duplicate ? NULL : event;
	if (!duplicate)
		(message->starts ? start_phase : end_phase)(
			reader, message, thread, event->time_ns);
}

/* A pause lasts from the first capability's GC_START to the last GC_END. */
static void replay_gc(struct ghc_reader *reader, const struct ghc_event *event)
{
	struct run *run = reader->profile->run;

	if (event->type == GC_START && reader->collecting++ == 0)
		VECTOR_PUSH(&run->gc_pauses,
		            (struct gc_pause){ NONE, event->time_ns, 0, NULL,
		                               NULL });
	if (run->gc_pauses.count == 0)
		return;

	struct gc_pause *pause = VECTOR_LAST(&run->gc_pauses);
	if (event->type == GC_STATISTICS)
		pause->name = pool_format(&run->strings, "generation %u",
		                          event->subject);
	if (event->type == GC_END && reader->collecting > 0) {
		reader->collecting--;
		pause->wall_ns = event->time_ns - pause->start_ns;
	}
}

static int compare_events(const void *left, const void *right)
{
	const struct ghc_event *a = left, *b = right;

	return a->time_ns != b->time_ns ? COMPARE(a->time_ns, b->time_ns)
	                                : COMPARE(a->order, b->order);
}

static void replay(struct ghc_reader *reader)
{
	VECTOR_SORT(&reader->events, compare_events);
	FOR_EACH (event, &reader->events) {
		if (event->type == RUN_THREAD)
			run_thread(reader, event);
		else if (event->type == STOP_THREAD)
			stop_thread(reader,
			            map_get(&reader->profile->threads,
			                    event->subject),
			            event->time_ns);
		else if (event->type == USER_MESSAGE ||
		         event->type == USER_MARKER)
			replay_message(reader, event);
		else
			replay_gc(reader, event);
	}
}

/* Phases and threads that are still running end at the last event. */
static void close_unfinished(struct ghc_reader *reader)
{
	struct run *run = reader->profile->run;

	run->wall_ns = reader->end_ns;
	if (reader->collecting > 0 &&
	    VECTOR_LAST(&run->gc_pauses)->wall_ns == 0)
		run->gc_pauses.count--;
	FOR_EACH (phase, &run->phases) {
		phase->unfinished = !known(phase->wall_ns);
		if (phase->unfinished)
			phase->wall_ns = reader->end_ns - phase->start_ns;
	}
	for (uint32_t id = 0; id < reader->threads.count; id++)
		stop_thread(reader, id, reader->end_ns);
	FOR_EACH (label, &reader->labels) {
		uint32_t id = map_get(&reader->profile->threads, label->thread);
		if (id != NONE && *label->name)
			run->threads.items[id].name = label->name;
	}
}

static void release(struct ghc_reader *reader)
{
	VECTOR_RELEASE(&reader->events);
	VECTOR_RELEASE(&reader->messages);
	VECTOR_RELEASE(&reader->labels);
	VECTOR_RELEASE(&reader->threads);
	VECTOR_RELEASE(&reader->links);
	map_release(&reader->message_ids);
	map_release(&reader->running);
	map_release(&reader->stack_tops);
}

static enum import_result load(struct input *in, struct profile *profile,
                               struct error *err)
{
	struct ghc_reader reader = { .profile = profile, .end_ns = UNKNOWN };
	struct eventlog log;
	struct eventlog_event event;
	int status = eventlog_open(&log, in, err);

	if (status == 0) {
		while ((status = eventlog_next(&log, &event, err)) > 0)
			keep_event(&reader, &event);
	}
	if (status == 0) {
		replay(&reader);
		close_unfinished(&reader);
	}
	if (log.cut_short)
		profile_warn_cut(profile, in);
	eventlog_close(&log);
	release(&reader);
	return status < 0 ? IMPORT_FAILED : IMPORT_DONE;
}

static bool recognizes(struct bytes head)
{
	return bytes_start(head, EVENTLOG_MAGIC);
}

const struct file_format ghc_eventlog_format = {
	.tools = "ghc*",
	.binary = true,
	.recognizes = recognizes,
	.load = load,
};
