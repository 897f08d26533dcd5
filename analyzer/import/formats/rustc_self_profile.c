/*
 * rustc -Z self-profile records queries and activities, each when it ends, with
 * the readings of one counter: the clock, or instructions.
 */

#include "base/text.h"
#include "import/formats/labels.h"
#include "import/formats/measureme.h"
#include "import/importer.h"
#include "import/scan.h"

#define ARGUMENT_SEPARATOR "\x1e"

enum {
	MAX_KINDS_LISTED = 8
};

/* A string from the file, split into a name and arguments. */
struct event_label {
	const char *name; /* empty if the file does not have it */
	const char *const *args;
	size_t events; /* how many events have it as their kind */
};

struct event_interval {
	int64_t start;
	int64_t end;
};

struct rustc_reader {
	struct profile *profile;
	struct measureme file;
	struct buffer text;
	VECTOR(struct event_label) labels;
	struct map label_ids;
	VECTOR(struct event_interval) intervals; /* by phase */
	int64_t start_ns;                        /* in Unix time */
};

static struct event_label split_label(struct profile *profile,
                                      struct bytes text)
{
	VECTOR(const char *) parts = { 0 };
	struct bytes part;

	while (scan_past(&text, ARGUMENT_SEPARATOR, &part))
		VECTOR_PUSH(&parts, profile_intern(profile, part));
	VECTOR_PUSH(&parts, profile_intern(profile, text));

	struct event_label label = {
		.name = parts.items[0],
		.args = run_strings(profile->run, parts.items + 1,
		                    parts.count - 1),
	};
	VECTOR_RELEASE(&parts);
	return label;
}

static int read_string(struct rustc_reader *reader, uint64_t id,
                       struct bytes *text, struct error *err)
{
	buffer_truncate(&reader->text, 0);
	if (measureme_string(&reader->file, id, &reader->text, err) < 0)
		return -1;
	*text = (struct bytes){ buffer_text(&reader->text), reader->text.size };
	return 0;
}

/* The result is valid until the next call. Returns NULL on failure. */
static struct event_label *find_label(struct rustc_reader *reader, uint64_t id,
                                      struct error *err)
{
	uint32_t fresh = (uint32_t)reader->labels.count;
	uint32_t at = map_get_or_put(&reader->label_ids, id, fresh);
	struct bytes text;

	if (at != fresh)
		return &reader->labels.items[at];
	if (read_string(reader, id, &text, err) < 0)
		return NULL;
	return VECTOR_PUSH(&reader->labels, split_label(reader->profile, text));
}

static bool scan_key(struct bytes *at, const char *key)
{
	return scan_past(at, key, NULL) && scan_text(at, ":");
}

static bool scan_quoted(struct bytes *at, struct bytes *text)
{
	return scan_past(at, "\"", NULL) && scan_past(at, "\"", text);
}

/* "counter": { "name": "instructions:u", "units": [["instructions", 1]] } */
static void read_counter(struct profile *profile, struct bytes at)
{
	struct bytes name, unit;

	if (!scan_key(&at, "\"counter\"") || !scan_key(&at, "\"name\"") ||
	    !scan_quoted(&at, &name) || bytes_equal(name, "wall-time"))
		return;
	if (!scan_key(&at, "\"units\"") || !scan_quoted(&at, &unit))
		unit = name;
	profile->run->counter = profile_intern(profile, unit);
	run_note(profile->run, "rustc counted %s, and so measured no time.",
	         profile_intern(profile, name));
}

/* The metadata looks like JSON, but has Rust's escapes, which JSON forbids. */
static int read_metadata(struct rustc_reader *reader, struct error *err)
{
	struct profile *profile = reader->profile;
	struct bytes text, at, word;
	int64_t pid;

	if (read_string(reader, MEASUREME_METADATA_ID, &text, err) < 0)
		return -1;
	at = text;
	if (scan_key(&at, "\"start_time\""))
		scan_integer(&at, &reader->start_ns);
	at = text;
	if (scan_key(&at, "\"process_id\"") && scan_integer(&at, &pid) &&
	    pid <= INT32_MAX)
		profile->producer.pid = (int32_t)pid;
	at = text;
	if (scan_past(&at, " --crate-name", NULL) && at.size > 0) {
		at = bytes_after(at, 1);
		if (scan_past(&at, " ", &word))
			profile->producer.unit = profile_intern(profile, word);
	}
	read_counter(profile, text);
	return 0;
}

/* These events carry a query's label, but do not execute the query. */
static bool serves_a_query(const char *kind)
{
	return text_starts(kind, "Incremental") ||
	       text_equal(kind, "QueryBlocked");
}

static void name_phase(struct run *run, struct phase *phase, const char *kind,
                       const struct event_label *label)
{
	if (!*label->name) {
		phase->name =
			*kind ? kind : pool_intern(&run->strings, "(unknown)");
	} else if (serves_a_query(kind)) {
		phase->name = kind;
		phase->args = run_strings(run, &label->name, 1);
	} else {
		phase->name = label->name;
		phase->args = label->args;
		phase->unit = rustc_codegen_unit(phase);
	}
}

static void time_phase(struct profile *profile, struct phase *phase,
                       const struct measureme_event *event)
{
	if (profile->run->counter) {
		struct phase_detail *detail =
			profile_add_detail(profile, phase);
		detail->counter_start = event->start;
		detail->counter_end = event->end;
	} else {
		phase->start_ns = event->start;
		phase->wall_ns = event->end - event->start;
	}
}

static int add_event(struct rustc_reader *reader, size_t at, struct error *err)
{
	struct profile *profile = reader->profile;
	struct measureme_event event = measureme_event(&reader->file, at);
	uint32_t thread = profile_thread(profile, event.thread, event.thread);
	struct event_label *label = find_label(reader, event.kind, err);

	if (!label)
		return -1;
	label->events++;
	if (!event.is_interval)
		return 0;
	if (event.end < event.start)
		return fail(err, "%s: event %zu: it ends before it begins",
		            reader->file.name, at + 1);

	const char *kind = label->name;
	label = find_label(reader, event.label, err);
	if (!label)
		return -1;

	struct phase *phase = VECTOR_PUSH(&profile->run->phases, blank_phase);
	phase->thread = thread;
	name_phase(profile->run, phase, kind, label);
	time_phase(profile, phase, &event);
	VECTOR_PUSH(&reader->intervals,
	            (struct event_interval){ event.start, event.end });
	return 0;
}

/*
 * Events are recorded when they end, so going backwards we meet a parent before
 * its children. A phase's parent is the phase last seen on its thread, or one
 * of that phase's ancestors. A phase inherits its parent's codegen unit.
 */
static void find_parents(const struct rustc_reader *reader)
{
	struct run *run = reader->profile->run;
	struct phase *phases = run->phases.items;
	const struct event_interval *intervals = reader->intervals.items;
	struct map latest = { 0 };

	for (uint32_t id = (uint32_t)run->phases.count; id-- > 0;) {
		uint32_t outer = map_get(&latest, phases[id].thread);

		while (outer != NONE &&
		       (intervals[outer].start > intervals[id].start ||
		        intervals[outer].end < intervals[id].end))
			outer = phases[outer].parent;
		phases[id].parent = outer;
		if (outer != NONE && !phases[id].unit)
			phases[id].unit = phases[outer].unit;
		map_put(&latest, phases[id].thread, id);
	}
	map_release(&latest);
}

static void describe_profile(struct rustc_reader *reader)
{
	struct run *run = reader->profile->run;
	struct buffer text = { 0 };
	size_t events = measureme_event_count(&reader->file), listed = 0;

	buffer_format(&text, "The profile has %zu events on %zu thread%s",
	              events, run->threads.count,
	              run->threads.count == 1 ? "" : "s");
	FOR_EACH (kind, &reader->labels) {
		if (kind->events > 0 && *kind->name &&
		    listed < MAX_KINDS_LISTED)
			buffer_format(&text, "%s %zu %s", listed++ ? "," : ":",
			              kind->events, kind->name);
	}
	if (events > run->phases.count)
		buffer_format(&text, ". Not intervals, and so not phases: %zu",
		              events - run->phases.count);
	reader->profile->description =
		pool_format(&run->strings, "%s.", text.data);
	buffer_release(&text);
}

static int read_profile(struct rustc_reader *reader, struct input *in,
                        struct error *err)
{
	struct profile *profile = reader->profile;
	struct run *run = profile->run;

	if (measureme_read(&reader->file, in, err) < 0 ||
	    read_metadata(reader, err) < 0)
		return -1;

	size_t count = measureme_event_count(&reader->file);
	VECTOR_RESERVE(&run->phases, count);
	for (size_t at = 0; at < count; at++) {
		if (add_event(reader, at, err) < 0)
			return -1;
	}
	if (reader->file.cut_short)
		profile_warn_cut(profile, in);
	find_parents(reader);
	describe_profile(reader);

	int64_t first_ns = profile_rebase(profile);
	if (known(reader->start_ns))
		run->unix_ns = measure_add(reader->start_ns, first_ns);
	return 0;
}

static enum import_result load(struct input *in, struct profile *profile,
                               struct error *err)
{
	struct rustc_reader reader = { .profile = profile,
		                       .start_ns = UNKNOWN };
	int status = read_profile(&reader, in, err);

	measureme_release(&reader.file);
	buffer_release(&reader.text);
	VECTOR_RELEASE(&reader.labels);
	map_release(&reader.label_ids);
	VECTOR_RELEASE(&reader.intervals);
	return status < 0 ? IMPORT_FAILED : IMPORT_DONE;
}

static bool recognizes(struct bytes head)
{
	return bytes_start(head, MEASUREME_MAGIC);
}

const struct file_format rustc_self_profile_format = {
	.tools = "rustc rustdoc clippy-driver",
	.binary = true,
	.recognizes = recognizes,
	.load = load,
};
