/*
 * The profiles of scalac and Dotty, from -Yprofile-enabled: format 1, format 2
 * and the console's. Format 2 was written with tabs and then with commas, and
 * logs turn tabs into spaces, which names hold too. So a row is read from both
 * ends, where its numbers are, and what lies between is text.
 */

#include "import/importer.h"
#include "import/scan.h"

#define SEPARATORS " \t,;\""

#define FORMAT_1_COLUMNS                                                       \
	"id phaseId phaseName type id comment wallClockTimeMs idleTimeMs "     \
	"cpuTimeMs userTimeMs allocatedMB retainedHeapMB gcTimeMs"
#define FORMAT_2_COLUMNS                                                       \
	"startNs endNs runId phaseId phaseName purpose task-count threadId "   \
	"threadName runNs idleNs cpuTimeNs userTimeNs allocatedByte heapSize"

struct state {
	int format;           /* from the latest header, or 0 */
	size_t extra_columns; /* that a later compiler has appended */
	bool awaits_total;    /* the last phase is from a `single` row */
	int64_t earlier_ns;   /* the wall time of the runs before this one */
	int64_t start_ns;     /* of this one, if `timed` */
	int64_t end_ns;
	bool timed;
};

static bool is_separator(char character)
{
	return character && strchr(SEPARATORS, character);
}

static struct bytes trim(struct bytes text)
{
	while (text.size > 0 && is_separator(text.data[0]))
		text = bytes_after(text, 1);
	while (text.size > 0 && is_separator(text.data[text.size - 1]))
		text.size--;
	return text;
}

static struct bytes take_first(struct bytes *row)
{
	struct bytes rest = trim(*row), word = { rest.data, 0 };

	while (word.size < rest.size && !is_separator(rest.data[word.size]))
		word.size++;
	*row = bytes_after(rest, word.size);
	return word;
}

static struct bytes take_last(struct bytes *row)
{
	struct bytes whole = *row = trim(*row);

	while (row->size > 0 && !is_separator(row->data[row->size - 1]))
		row->size--;
	return bytes_after(whole, row->size);
}

static bool is_integer(struct bytes word, int64_t *value)
{
	bool negative = scan_text(&word, "-");

	if (!scan_integer(&word, value) || word.size > 0)
		return false;
	*value = negative ? -*value : *value;
	return true;
}

/* Each leaves `row` at the word that is no number, if there is one. */
static bool take_integer(struct bytes *row, int64_t *value)
{
	struct bytes word = take_first(row);

	if (is_integer(word, value))
		return true;
	*row = word;
	return false;
}

static bool take_last_figure(struct bytes *row, enum scale scale,
                             int64_t *value)
{
	struct bytes word = take_last(row), rest = word;

	if (scan_signed(&rest, scale, value) && rest.size == 0)
		return true;
	*row = word;
	return false;
}

/* Checks the columns' names, and counts those that follow them. */
static enum line_kind read_header(struct state *state, struct bytes *row,
                                  int format, const char *columns)
{
	struct bytes wanted = { columns, strlen(columns) };

	while (wanted.size > 0) {
		struct bytes name = take_first(&wanted), word = take_first(row);
		if (word.size != name.size ||
		    memcmp(word.data, name.data, name.size) != 0) {
			*row = word;
			return LINE_BAD;
		}
	}
	state->format = format;
	for (state->extra_columns = 0; take_first(row).size > 0;)
		state->extra_columns++;
	return LINE_WHOLE;
}

static void drop_extra_columns(const struct state *state, struct bytes *row)
{
	for (size_t i = 0; i < state->extra_columns && row->size > 0; i++)
		take_last(row);
}

/* The JVM answers -1 for what it cannot measure. */
static int64_t measured(int64_t figure)
{
	return figure < 0 ? UNKNOWN : figure;
}

static struct phase *add_phase(struct profile *profile, struct bytes name,
                               int64_t wall_ns, struct phase_detail figures)
{
	struct phase *phase = profile_add_phase(profile, trim(name));

	figures.idle_ns = measured(figures.idle_ns);
	figures.cpu_ns = measured(figures.cpu_ns);
	figures.user_ns = measured(figures.user_ns);
	figures.allocated_bytes = measured(figures.allocated_bytes);
	figures.heap_bytes = measured(figures.heap_bytes);
	*profile_add_detail(profile, phase) = figures;
	phase->wall_ns = measured(wall_ns);
	return phase;
}

static void add_pause(struct profile *profile, int64_t start_ns,
                      int64_t wall_ns, const char *name, const char *cause)
{
	VECTOR_PUSH(&profile->run->gc_pauses,
	            (struct gc_pause){ NONE, start_ns, wall_ns, name, cause });
}

/* A `total` row includes the `single` one before it and any in the background.
 */
static enum line_kind read_data(struct state *state, struct profile *profile,
                                struct bytes *row)
{
	struct phase_detail figures = blank_phase_detail;
	int64_t id, wall_ns, gc_ns;
	struct bytes name;

	drop_extra_columns(state, row);
	if (!take_integer(row, &id) || !take_integer(row, &id) ||
	    !take_last_figure(row, FROM_MILLISECONDS, &gc_ns) ||
	    !take_last_figure(row, FROM_MEGABYTES, &figures.retained_bytes) ||
	    !take_last_figure(row, FROM_MEGABYTES, &figures.allocated_bytes) ||
	    !take_last_figure(row, FROM_MILLISECONDS, &figures.user_ns) ||
	    !take_last_figure(row, FROM_MILLISECONDS, &figures.cpu_ns) ||
	    !take_last_figure(row, FROM_MILLISECONDS, &figures.idle_ns) ||
	    !take_last_figure(row, FROM_MILLISECONDS, &wall_ns))
		return LINE_BAD;

	struct bytes type = { row->data, 0 };
	for (name = *row; !is_integer(type, &id) && row->size > 0;) {
		bool total = bytes_equal(type = take_first(row), "total");
		if (!total && !bytes_equal(type, "single"))
			continue;

		name.size = (size_t)(type.data - name.data);
		if (total && state->awaits_total)
			profile->run->phases.count--;
		add_phase(profile, name, wall_ns, figures)->gc_ns =
			measured(gc_ns);
		state->awaits_total = !total;
		break;
	}
	return LINE_TAKEN;
}

static enum line_kind read_early_collection(struct profile *profile,
                                            struct bytes *row)
{
	int64_t start_ns, end_ns;

	*row = trim(*row);
	if (!scan_figure(row, FROM_MILLISECONDS, &start_ns))
		return LINE_FOREIGN;
	if (!take_last_figure(row, FROM_MILLISECONDS, &end_ns) ||
	    end_ns < start_ns)
		return LINE_BAD;
	add_pause(profile, start_ns, end_ns - start_ns, NULL, NULL);
	return LINE_TAKEN;
}

static bool take_interval(struct bytes *row, int64_t *start_ns, int64_t *end_ns)
{
	if (!take_integer(row, start_ns))
		return false;

	struct bytes at_end = trim(*row);
	if (!take_integer(row, end_ns))
		return false;
	if (*end_ns >= *start_ns &&
	    measure_subtract(*end_ns, *start_ns) <= MEASURE_LIMIT)
		return true;
	*row = at_end;
	return false;
}

static void extend_run(struct state *state, int64_t start_ns, int64_t end_ns)
{
	state->start_ns =
		state->timed ? MIN(state->start_ns, start_ns) : start_ns;
	state->end_ns = state->timed ? MAX(state->end_ns, end_ns) : end_ns;
	state->timed = true;
}

static void end_run(struct state *state)
{
	if (state->timed)
		state->earlier_ns = measure_add(
			state->earlier_ns,
			measure_subtract(state->end_ns, state->start_ns));
	state->timed = false;
}

/* Splits the text at the task count and thread id, its first two numbers. */
static bool take_thread(struct bytes *row, struct bytes *before, int64_t *tid)
{
	int64_t tasks;

	*before = *row;
	take_first(row);
	while (row->size > 0) {
		struct bytes word = take_first(row), rest = *row;
		if (is_integer(word, &tasks) &&
		    is_integer(take_first(&rest), tid)) {
			before->size = (size_t)(word.data - before->data);
			*row = rest;
			return true;
		}
	}
	return false;
}

/* Work in the background has a purpose after the name of its phase. */
static struct bytes take_purpose(struct bytes *name)
{
	struct bytes purpose = *name = trim(*name);

	if (!scan_past(&purpose, "\t", name) && !scan_past(&purpose, ",", name))
		*name = take_first(&purpose);
	return trim(purpose);
}

static enum line_kind read_range(struct state *state, struct profile *profile,
                                 struct bytes *row, bool background)
{
	struct phase_detail figures = blank_phase_detail;
	int64_t start_ns, end_ns, id, wall_ns, tid;
	struct bytes name;

	drop_extra_columns(state, row);
	if (!take_interval(row, &start_ns, &end_ns) ||
	    !take_integer(row, &id) || !take_integer(row, &id) ||
	    !take_last_figure(row, AS_IS, &figures.heap_bytes) ||
	    !take_last_figure(row, AS_IS, &figures.allocated_bytes) ||
	    !take_last_figure(row, AS_IS, &figures.user_ns) ||
	    !take_last_figure(row, AS_IS, &figures.cpu_ns) ||
	    !take_last_figure(row, AS_IS, &figures.idle_ns) ||
	    !take_last_figure(row, AS_IS, &wall_ns) ||
	    !take_thread(row, &name, &tid))
		return LINE_BAD;

	struct run *run = profile->run;
	struct bytes purpose =
		background ? take_purpose(&name) : (struct bytes){ "", 0 };
	struct phase *phase = add_phase(profile, name, wall_ns, figures);
	const char *argument = profile_intern(profile, purpose);

	phase->args = run_strings(run, &argument, purpose.size > 0);
	phase->start_ns = start_ns;
	phase->thread = profile_thread(profile, (uint64_t)tid, tid);
	run->threads.items[phase->thread].name =
		profile_intern(profile, trim(*row));
	extend_run(state, start_ns, end_ns);
	return LINE_TAKEN;
}

/* Between name and cause stands an action, such as `end of minor GC`. */
static enum line_kind
read_collection(struct state *state, struct profile *profile, struct bytes *row)
{
	int64_t start_ns, end_ns, ignored;
	struct bytes name;

	if (!take_interval(row, &start_ns, &end_ns) ||
	    !take_integer(row, &ignored) || !take_integer(row, &ignored) ||
	    !take_last_figure(row, AS_IS, &ignored))
		return LINE_BAD;

	struct bytes cause = name = trim(*row);
	if (scan_past(&cause, "end of ", &name) &&
	    scan_past(&cause, "GC", NULL)) {
		if (!scan_text(&cause, "pause"))
			scan_text(&cause, "cycle");
	} else {
		cause = take_last(&name);
	}
	add_pause(profile, start_ns, end_ns - start_ns,
	          profile_intern(profile, trim(name)),
	          profile_intern(profile, trim(cause)));
	extend_run(state, start_ns, end_ns);
	return LINE_TAKEN;
}

static bool scan_field(struct bytes *at, const char *key, int64_t *value)
{
	return scan_text(at, key) && scan_signed(at, AS_IS, value);
}

static enum line_kind read_console(struct state *state, struct profile *profile,
                                   struct bytes name, struct bytes *line)
{
	struct phase_detail figures = blank_phase_detail;
	int64_t wall_ns;

	if (!scan_field(line, "=", &wall_ns) ||
	    !scan_field(line, ", idle ns =", &figures.idle_ns) ||
	    !scan_field(line, ", cpu ns =", &figures.cpu_ns) ||
	    !scan_field(line, ", user ns =", &figures.user_ns) ||
	    !scan_field(line, ", allocated =", &figures.allocated_bytes) ||
	    !scan_field(line, ", heap at end =", &figures.heap_bytes))
		return LINE_BAD;
	add_phase(profile, name, wall_ns, figures);
	state->awaits_total = false;
	return LINE_TAKEN;
}

/* Dotty writes `EventType(main)` for `main`. */
static struct bytes take_kind(struct bytes *row)
{
	struct bytes kind = take_first(row);

	if (bytes_end(kind, ")") && scan_text(&kind, "EventType("))
		kind.size--;
	return kind;
}

static enum line_kind read_row(struct state *state, struct profile *profile,
                               struct bytes *row)
{
	struct bytes kind = take_kind(row), first = trim(*row);
	bool background = bytes_equal(kind, "background");

	if (bytes_equal(kind, "header(main/background)")) {
		end_run(state);
		return read_header(state, row, 2, FORMAT_2_COLUMNS);
	}
	if (bytes_equal(kind, "header") && bytes_hold(*row, "phaseName"))
		return read_header(state, row, 1, FORMAT_1_COLUMNS);

	/* Other output may begin with the same words, but not then a number. */
	bool tabular = row->size > 0 && row->data[0] != ' ';
	if (!state->format || first.size == 0 ||
	    !(tabular || is_digit(first.data[0])))
		return LINE_FOREIGN;
	if (bytes_equal(kind, "GC"))
		return state->format == 1
		               ? read_early_collection(profile, row)
		               : read_collection(state, profile, row);
	if (state->format == 1 && bytes_equal(kind, "data"))
		return read_data(state, profile, row);
	if (state->format == 2 && (background || bytes_equal(kind, "main")))
		return read_range(state, profile, row, background);
	return LINE_FOREIGN;
}

static enum line_kind read_line(void *state, struct profile *profile,
                                struct bytes *line)
{
	struct bytes name;
	int64_t pause_ns;

	if (scan_past(line, ",run ns", &name))
		return read_console(state, profile, name, line);
	if (!scan_text(line, "Profiler GC reported"))
		return read_row(state, profile, line);
	if (!scan_figure(line, FROM_MILLISECONDS, &pause_ns) ||
	    !scan_text(line, "ms"))
		return LINE_BAD;
	add_pause(profile, UNKNOWN, pause_ns, NULL, NULL);
	return LINE_WHOLE;
}

/* The compiler appends to its file, which so may hold runs far apart. */
static void finish(void *context, struct profile *profile)
{
	struct state *state = context;

	if (state->format != 2)
		return;
	end_run(state);
	profile->run->monotonic_ns = profile_rebase(profile);
	profile->run->wall_ns = MIN(profile->run->wall_ns, state->earlier_ns);
}

const struct log_format scalac_format = {
	.name = "scalac's profile",
	.tools = "java scala* dot[cr]",
	.state_size = sizeof(struct state),
	.read = read_line,
	.finish = finish,
};
