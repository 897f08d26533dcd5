#include "output/export/chrome_counters.h"

#include "analysis/totals/activity.h"
#include "analysis/totals/memory_use.h"
#include "base/memory.h"

#include <math.h>

/* How finely the curves divide the run. */
enum {
	MEMORY_POINTS = 4000,
	CORE_POINTS = 500,
};

/* Changes to a host's memory within one window are written as their peak. */
struct memory_window {
	int64_t start_ns;
	int64_t changed_ns;
	int64_t peak_bytes;
	int64_t bytes;
	bool open;
};

struct memory_curves {
	struct chrome *chrome;
	struct memory_window *windows; /* by host */
	int64_t *held;                 /* by process */
	int64_t window_ns;
};

static void write_counter(struct chrome *chrome, const char *name,
                          uint32_t host, int64_t time_ns, const char *unit,
                          double value)
{
	chrome_begin_event(chrome, "C", name, host, NONE);
	json_real(&chrome->json, "ts", chrome_time(time_ns));
	json_begin_object(&chrome->json, "args");
	json_real(&chrome->json, unit, value);
	chrome_end_args(chrome);
}

static void close_window(struct chrome *chrome, uint32_t host,
                         struct memory_window *window)
{
	const char *name = chrome->run->samples.count > 0
	                           ? "Anonymous RSS"
	                           : "Anonymous RSS (estimated)";

	if (!window->open)
		return;
	window->open = false;
	write_counter(chrome, name, host, window->start_ns, "bytes",
	              (double)MAX(window->peak_bytes, window->bytes));
	if (window->bytes < window->peak_bytes)
		write_counter(chrome, name, host, window->changed_ns, "bytes",
		              (double)window->bytes);
}

static void observe_memory(const struct memory_change *change, void *context)
{
	struct memory_curves *curves = context;
	uint32_t host = lane_of(&curves->chrome->tracks, change->process)->host;
	struct memory_window *window = &curves->windows[host];

	if (change->time_ns - window->start_ns > curves->window_ns)
		close_window(curves->chrome, host, window);
	if (!window->open)
		*window = (struct memory_window){ .start_ns = change->time_ns,
			                          .bytes = window->bytes,
			                          .open = true };
	else if (change->time_ns > window->changed_ns)
		window->peak_bytes = MAX(window->peak_bytes, window->bytes);

	window->changed_ns = change->time_ns;
	window->bytes = measure_add(
		window->bytes, change->bytes - curves->held[change->process]);
	curves->held[change->process] = change->bytes;
}

static int64_t interval_for(const struct chrome *chrome, int64_t points)
{
	return MAX(run_span_ns(chrome->run) / points,
	           MAX(chrome->job->min_duration_ns, CHROME_TICK_NS));
}

static void write_memory(struct chrome *chrome)
{
	size_t hosts = chrome->tracks.hosts.count;
	struct memory_curves curves = {
		.chrome = chrome,
		.windows = ALLOCATE(struct memory_window, hosts),
		.held = ALLOCATE(int64_t, chrome->run->processes.count),
		.window_ns = interval_for(chrome, MEMORY_POINTS),
	};

	memory_replay(chrome->run, observe_memory, &curves);
	for (uint32_t host = 0; host < hosts; host++)
		close_window(chrome, host, &curves.windows[host]);
	free(curves.windows);
	free(curves.held);
}

static void write_cores(struct chrome *chrome)
{
	int64_t span_ns = run_span_ns(chrome->run);
	int64_t points = span_ns / interval_for(chrome, CORE_POINTS);

	points = MIN(MAX(points, 1), CORE_POINTS);
	struct activity *slices = ALLOCATE(struct activity, (size_t)points);
	activity_over_time(chrome->run, slices, (size_t)points);
	for (int64_t i = 0; i < points; i++)
		write_counter(chrome, "Busy cores", 0, span_ns / points * i,
		              "cores", round(slices[i].cores * 100) / 100);
	write_counter(chrome, "Busy cores", 0, span_ns, "cores", 0);
	free(slices);
}

static void write_rss(struct chrome *chrome, uint32_t slice, int64_t time_ns,
                      int64_t bytes)
{
	const struct lane *lane = lane_of(&chrome->tracks, slice);
	const struct process *process = run_process(
		chrome->run, chrome->slices.list.items[slice].process);

	buffer_truncate(&chrome->text, 0);
	buffer_add_text(&chrome->text, "RSS");
	if (process)
		buffer_format(&chrome->text, " of %s in lane %u", process->tool,
		              lane->number + 1);
	write_counter(chrome, chrome->text.data, lane->host, time_ns, "bytes",
	              (double)bytes);
}

static void write_phase_rss(struct chrome *chrome)
{
	const struct run *run = chrome->run;
	bool *measured = ALLOCATE(bool, run->processes.count);

	for (uint32_t id = 0; id < chrome->slices.list.count; id++) {
		const struct slice *slice = &chrome->slices.list.items[id];
		if (slice->kind != SLICE_PHASE)
			continue;

		const struct phase *phase = &run->phases.items[slice->subject];
		const struct phase_detail *detail = phase->detail;
		if (!export_lists(chrome->job, phase->wall_ns) ||
		    !known(detail->rss_start_bytes) ||
		    !known(detail->rss_end_bytes))
			continue;
		write_rss(chrome, id, slice->start_ns, detail->rss_start_bytes);
		write_rss(chrome, id, slice->end_ns, detail->rss_end_bytes);
		if (slice->process != NONE)
			measured[slice->process] = true;
	}
	for (uint32_t id = 0; id < run->processes.count; id++) {
		if (measured[id])
			write_rss(chrome, id, run->processes.items[id].end_ns,
			          0);
	}
	free(measured);
}

void chrome_write_counters(struct chrome *chrome)
{
	write_memory(chrome);
	write_phase_rss(chrome);
	if (chrome->tracks.hosts.count == 1 && cpu_is_measured(chrome->run))
		write_cores(chrome);
}
