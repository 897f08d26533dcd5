#include "base/memory.h"
#include "model/classify/process_name.h"
#include "output/export/chrome_counters.h"
#include "output/text/shell_word.h"

static void write_if_known(struct chrome *chrome, const char *key,
                           int64_t value)
{
	if (known(value))
		json_integer(&chrome->json, key, value);
}

static void write_if_given(struct chrome *chrome, const char *key,
                           const char *text)
{
	if (text)
		json_string(&chrome->json, key, text);
}

/* Opens the event of a slice, and its "args". */
static void begin_slice(struct chrome *chrome, uint32_t id, const char *name,
                        const char *category)
{
	const struct slice *slice = &chrome->slices.list.items[id];
	double start = chrome_time(slice->start_ns);

	chrome_begin_event(chrome, "X", name,
	                   lane_of(&chrome->tracks, id)->host,
	                   track_of(&chrome->tracks, id));
	json_string(&chrome->json, "cat", category);
	json_real(&chrome->json, "ts", start);
	json_real(&chrome->json, "dur", chrome_time(slice->end_ns) - start);
	json_begin_object(&chrome->json, "args");
	if (slice->process != NONE)
		json_id(&chrome->json, "process", slice->process);
}

static void write_process(struct chrome *chrome, uint32_t id)
{
	const struct process *process = run_process(chrome->run, id);
	struct buffer *text = &chrome->text;

	buffer_truncate(text, 0);
	add_tool_and_unit(text, process);
	begin_slice(chrome, id, buffer_text(text), role_name(process->role));

	buffer_truncate(text, 0);
	shell_words_add(text, process->argv);
	write_if_given(chrome, "command", text->size ? text->data : NULL);
	write_if_given(chrome, "cwd", process->cwd);
	write_if_known(chrome, "pid", process->pid ? process->pid : UNKNOWN);
	write_if_known(chrome, "cpu_ns", process->cpu_ns);
	write_if_known(chrome,
	               process->rss_is_bound ? "max_rss_bound_bytes"
	                                     : "max_rss_bytes",
	               process->max_rss_bytes);
	write_if_known(chrome, "parent_rss_bytes", process->parent_rss_bytes);
	if (process->exit_code >= 0)
		json_integer(&chrome->json, "exit_code", process->exit_code);
	if (process->signal)
		json_integer(&chrome->json, "signal", process->signal);
	if (process->unfinished)
		json_boolean(&chrome->json, "unfinished", true);
	if (process->extra && process->extra->spawn_stack)
		json_strings(&chrome->json, "spawn_stack",
		             process->extra->spawn_stack);
	chrome_end_args(chrome);
}

static void write_thread(struct chrome *chrome, uint32_t id, uint32_t thread)
{
	const char *label = thread_label(&chrome->threads, thread);

	buffer_truncate(&chrome->text, 0);
	buffer_format(&chrome->text, "thread %s", label ? label : "unknown");
	begin_slice(chrome, id, chrome->text.data, "thread");
	chrome_end_args(chrome);
}

static void write_phase(struct chrome *chrome, uint32_t id,
                        const struct phase *phase)
{
	const struct phase_detail *detail = phase->detail;

	begin_slice(chrome, id, phase->name, "phase");
	if (phase->args[0])
		json_strings(&chrome->json, "args", phase->args);
	write_if_given(chrome, "unit", phase->unit);
	write_if_known(chrome, "cpu_ns", detail->cpu_ns);
	write_if_known(chrome, "gc_ns", phase->gc_ns);
	write_if_known(chrome, "allocated_bytes", detail->allocated_bytes);
	write_if_known(chrome, "rss_start_bytes", detail->rss_start_bytes);
	write_if_known(chrome, "rss_end_bytes", detail->rss_end_bytes);
	chrome_end_args(chrome);
}

static void write_pause(struct chrome *chrome, uint32_t id,
                        const struct gc_pause *pause)
{
	begin_slice(chrome, id, pause->name ? pause->name : "GC", "gc");
	write_if_given(chrome, "cause", pause->cause);
	chrome_end_args(chrome);
}

static bool is_listed(const struct chrome *chrome, uint32_t id)
{
	const struct slice *slice = &chrome->slices.list.items[id];
	return export_lists(chrome->job, slice->end_ns - slice->start_ns);
}

/* Writes one end of the arrow to `child`, on the track of `process`. */
static void write_arrow_end(struct chrome *chrome, uint32_t child,
                            uint32_t process, int64_t time_ns)
{
	bool head = process == child;

	chrome_begin_event(chrome, head ? "f" : "s", "spawn",
	                   lane_of(&chrome->tracks, process)->host,
	                   track_of(&chrome->tracks, process));
	json_string(&chrome->json, "cat", "spawn");
	json_id(&chrome->json, "id", child);
	json_real(&chrome->json, "ts", chrome_time(time_ns));
	if (head)
		json_string(&chrome->json, "bp", "e");
	json_end_object(&chrome->json);
}

/*
 * A viewer attaches an arrow's end to the innermost slice at that time. The
 * tail is one tick early, so that it attaches to the parent and not to the
 * child.
 */
static void write_arrow(struct chrome *chrome, uint32_t id)
{
	const struct process *child = run_process(chrome->run, id);
	const struct process *parent = run_process(chrome->run, child->parent);

	if (!parent || child->in_place || !is_listed(chrome, child->parent))
		return;

	int64_t tail_ns = MIN(child->start_ns, parent->end_ns) - CHROME_TICK_NS;
	write_arrow_end(chrome, id, child->parent,
	                MAX(tail_ns, parent->start_ns));
	write_arrow_end(chrome, id, id, child->start_ns);
}

static void write_slice(struct chrome *chrome, uint32_t id)
{
	const struct slice *slice = &chrome->slices.list.items[id];
	const struct run *run = chrome->run;

	switch (slice->kind) {
	case SLICE_PROCESS:
		write_process(chrome, id);
		write_arrow(chrome, id);
		break;
	case SLICE_THREAD:
		write_thread(chrome, id, slice->subject);
		break;
	case SLICE_PHASE:
		write_phase(chrome, id, &run->phases.items[slice->subject]);
		break;
	case SLICE_PAUSE:
		write_pause(chrome, id, &run->gc_pauses.items[slice->subject]);
		break;
	}
}

static void write_name(struct chrome *chrome, const char *kind, uint32_t host,
                       uint32_t track, const char *name)
{
	chrome_begin_event(chrome, "M", kind, host, track);
	json_begin_object(&chrome->json, "args");
	json_string(&chrome->json, "name", name);
	chrome_end_args(chrome);
}

/* Names the track on which the slice lies. */
static void name_track(struct chrome *chrome, uint32_t slice)
{
	const struct lane *lane = lane_of(&chrome->tracks, slice);
	uint32_t side = chrome->tracks.places[slice].side;
	uint32_t track = track_of(&chrome->tracks, slice);
	struct buffer *name = &chrome->text;

	buffer_truncate(name, 0);
	if (lane->number == NONE)
		buffer_add_text(name, "profile");
	else
		buffer_format(name, "lane %u", lane->number + 1);
	if (side > 0)
		buffer_format(name, ", track %u", side);
	write_name(chrome, "thread_name", lane->host, track, name->data);

	chrome_begin_event(chrome, "M", "thread_sort_index", lane->host, track);
	json_begin_object(&chrome->json, "args");
	json_integer(&chrome->json, "sort_index", track);
	chrome_end_args(chrome);
}

static void write_events(struct chrome *chrome)
{
	bool *named = ALLOCATE(bool, chrome->tracks.count);

	for (uint32_t host = 0; host < chrome->tracks.hosts.count; host++) {
		const char *name = chrome->tracks.hosts.items[host].name;
		write_name(chrome, "process_name", host, NONE,
		           name ? name : "build");
	}
	for (size_t i = 0; i < chrome->slices.list.count; i++) {
		uint32_t id = chrome->slices.order[i];
		uint32_t track = track_of(&chrome->tracks, id);

		if (!is_listed(chrome, id))
			continue;
		if (!named[track])
			name_track(chrome, id);
		named[track] = true;
		write_slice(chrome, id);
	}
	free(named);
}

static void write_chrome(const struct export_job *job)
{
	struct chrome chrome = {
		.job = job,
		.run = job->run,
		.json.out = job->out,
		.slices = slices_of(job->run),
		.threads = thread_labels_of(job->run),
	};

	chrome.tracks = tracks_of(job->run, &chrome.slices);
	json_begin_object(&chrome.json, NULL);
	json_begin_array(&chrome.json, "traceEvents");
	write_events(&chrome);
	chrome_write_counters(&chrome);
	json_end_array(&chrome.json);
	json_string(&chrome.json, "displayTimeUnit", "ms");
	json_end_object(&chrome.json);

	buffer_release(&chrome.text);
	thread_labels_release(&chrome.threads);
	tracks_release(&chrome.tracks);
	slices_release(&chrome.slices);
}

const struct export_format export_chrome = {
	.summary = "for Perfetto and speedscope",
	.extensions = { ".trace.json", ".chrome.json", ".trace" },
	.write = write_chrome,
	.needs_starts = true,
};
