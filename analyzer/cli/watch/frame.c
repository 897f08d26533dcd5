#include "cli/watch/frame.h"

#include "base/numbers.h"
#include "base/text.h"
#include "model/classify/process_name.h"
#include "output/text/table.h"

#include <unistd.h>

/* The frame says so when its count of steps is older than this. */
#define STALE_NS (3 * SECOND)
/* Memory is highlighted above this share of its limit. */
#define NEARLY_FULL 0.9

enum {
	/* The title, three totals, a blank line and the table's heading. */
	FIXED_LINES = 6,
};

/* A value that changes every second needs no fractions. */
static struct formatted whole_seconds(int64_t ns)
{
	struct formatted time = human_time(ns);

	if (ns < 60 * SECOND)
		snprintf(time.text, sizeof time.text, "%d s",
		         (int)(ns / SECOND));
	return time;
}

static int64_t elapsed_ns(const struct watched_build *build)
{
	return MAX(build->jobs.time_ns - build->tail.heading->monotonic_ns, 0);
}

static void print_title(const struct screen *screen,
                        const struct watched_build *build)
{
	const char *const *command = build->tail.heading->command;
	struct buffer title = { 0 };

	if (build->tail.runs > 1)
		buffer_format(&title, "Run %zu, ", build->tail.runs);
	if (build->tail.ended)
		buffer_add_text(&title, title.size ? "ended: " : "Ended: ");
	else
		buffer_format(&title,
		              "%s for %s: ", title.size ? "running" : "Running",
		              whole_seconds(elapsed_ns(build)).text);
	if (*command)
		add_command_words(&title, path_name(*command), command + 1);
	screen_line(screen, STYLE_STRONG, "%s", title.data);
	buffer_release(&title);
}

static void add_time_left(struct buffer *line,
                          const struct watched_build *build, int64_t age_ns)
{
	const struct build_progress *progress = &build->progress;
	int64_t left_ns = progress->left_ns - age_ns;

	if (left_ns < SECOND &&
	    elapsed_ns(build) > progress->previous.wall_ns + SECOND)
		buffer_format(line, ", over the previous build's %s",
		              human_time(progress->previous.wall_ns).text);
	else
		buffer_format(
			line,
			", about %s left if it repeats the previous build",
			whole_seconds(MAX(left_ns + SECOND / 2, SECOND)).text);
}

static void print_steps(const struct screen *screen,
                        const struct watched_build *build)
{
	const struct build_progress *progress = &build->progress;
	int64_t age_ns = MAX(build->jobs.time_ns - progress->counted_ns, 0);
	struct buffer line = { 0 };

	if (build->tail.lost) {
		screen_line(screen, STYLE_PLAIN,
		            "Steps   not counted: the trace was deleted or "
		            "emptied");
		return;
	}
	buffer_add_text(&line, human_count((int64_t)progress->done).text);
	if (progress->follows_previous)
		buffer_format(
			&line, " of %s",
			human_count((int64_t)progress->previous.list.count)
				.text);
	buffer_add_text(&line, " done");
	if (age_ns > STALE_NS)
		buffer_format(&line, " %s ago", whole_seconds(age_ns).text);
	if (progress->follows_previous && !build->tail.ended)
		add_time_left(&line, build, age_ns);
	screen_line(screen, STYLE_PLAIN, "Steps   %s", line.data);
	buffer_release(&line);
}

static void print_cores(const struct screen *screen,
                        const struct watched_build *build)
{
	const struct run *run = build->tail.heading;
	size_t jobs = build->jobs.list.count;

	/* CPU time that one look misses turns up in the next. */
	screen_line(screen, STYLE_PLAIN,
	            "Cores   %.1f of %g busy, %s job%s running",
	            MIN(build->jobs.cores, run->cores), run_usable_cores(run),
	            human_count((int64_t)jobs).text, jobs == 1 ? "" : "s");
}

static void print_memory(const struct screen *screen,
                         const struct watched_build *build)
{
	int64_t used = build->jobs.memory_bytes;
	int64_t installed = (int64_t)sysconf(_SC_PHYS_PAGES) * getpagesize();
	int64_t limit =
		MIN(known_or(build->tail.heading->machine.memory_limit_bytes,
	                     installed),
	            installed);

	screen_line(screen,
	            (double)used > NEARLY_FULL * (double)limit ? STYLE_BAD
	                                                       : STYLE_PLAIN,
	            limit < installed ? "Memory  %s of the %s limit (%s)"
	                              : "Memory  %s of the machine's %s (%s)",
	            human_size(used).text, human_size(limit).text,
	            human_share(used, limit).text);
}

static void print_jobs(const struct screen *screen,
                       const struct running_jobs *jobs, size_t rows)
{
	static const struct column columns[] = {
		{ "job", COLUMN_NAME },     { "age", COLUMN_NUMBER },
		{ "cpu", COLUMN_NUMBER },   { "memory", COLUMN_NUMBER },
		{ "cores", COLUMN_NUMBER }, { "tool", COLUMN_NAME },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));
	size_t count = jobs->list.count;
	size_t shown = count <= rows ? count : rows - 1;

	for (size_t i = 0; i < shown; i++) {
		const struct running_job *job = &jobs->list.items[i];
		struct formatted cores = { "stopped" };

		if (!job->stopped)
			snprintf(cores.text, sizeof cores.text, "%.1f",
			         job->cores);
		table_cell(table, job->name);
		table_cell(table, human_time(job->age_ns).text);
		table_cell(table, human_time(job->cpu_ns).text);
		table_cell(table, human_size(job->memory_bytes).text);
		table_cell(table, cores.text);
		table_cell(table, job->tool);
	}
	table_finish(table, screen);
	if (shown < count)
		screen_line(screen, STYLE_FAINT, "and %s more",
		            human_count((int64_t)(count - shown)).text);
}

void print_frame(const struct screen *screen, const struct watched_build *build,
                 size_t lines)
{
	size_t used = FIXED_LINES;

	print_title(screen, build);
	if (build->recorder.others > 0) {
		screen_line(screen, STYLE_WARNING,
		            "%zu builds are running here. This one is in %s",
		            build->recorder.others + 1,
		            build->recorder.destination);
		used++;
	}
	print_steps(screen, build);
	print_cores(screen, build);
	print_memory(screen, build);
	screen_newline(screen);
	print_jobs(screen, &build->jobs, lines > used ? lines - used : 1);
}
