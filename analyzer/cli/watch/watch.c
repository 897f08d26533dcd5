/* `phasetrace watch`: looks at a running build until it ends. */

#include "base/clock.h"
#include "base/path.h"
#include "cli/options.h"
#include "cli/watch/absence.h"
#include "cli/watch/display.h"
#include "cli/watch/frame.h"
#include "format/record.h"
#include "output/report/report.h"
#include "output/text/screen.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define FRAME_NS SECOND
/* Busy cores are a difference of two looks, so the first frame must wait. */
#define FIRST_FRAME_NS (400 * MILLISECOND)
/* Frames pile up in a log, so print fewer there. */
#define LOG_FRAME_NS (10 * SECOND)

enum {
	/*
	 * Nanoseconds of rest for each of CPU time. Looking at /proc may take
	 * 0.5% of a core, and counting the steps 0.8%.
	 */
	LOOK_REST_RATIO = 200,
	COUNT_REST_RATIO = 125,
};

struct watch_settings {
	bool once;
};

static const struct option options[] = {
	{ "once", 0, NULL, option_flag, offsetof(struct watch_settings, once),
	  "print one frame and exit" },
	{ 0 },
};

struct watcher {
	struct proc proc;
	struct watched_build build;
	int64_t look_due_ns;
	int64_t count_due_ns;
};

enum watch_status {
	WATCH_FAILED = -1,
	WATCH_RUNNING,
	WATCH_LAUNCHER_GONE,
};

static int64_t own_cpu_ns(void)
{
	return clock_read(CLOCK_PROCESS_CPUTIME_ID);
}

/* When to repeat the work that began at `since_cpu_ns` of our CPU time. */
static int64_t due_after(int64_t since_cpu_ns, int rest_ratio)
{
	return clock_now() + (own_cpu_ns() - since_cpu_ns) * rest_ratio;
}

static enum watch_status look(struct watcher *watcher, struct error *err)
{
	struct watched_build *build = &watcher->build;
	/* Ask first: a launcher that is gone has written all that it will. */
	bool alive = recorder_is_alive(&build->recorder, &watcher->proc);

	if (tail_read(&build->tail, err) < 0)
		return WATCH_FAILED;
	if (!alive)
		return WATCH_LAUNCHER_GONE;
	if (!build->tail.heading)
		return fail(err, "%s: the trace is damaged", build->tail.path);

	int64_t cpu_ns = own_cpu_ns();
	running_jobs_update(&build->jobs, &watcher->proc, build->recorder.pid,
	                    &build->tail);

	int64_t due_ns = due_after(cpu_ns, LOOK_REST_RATIO);
	watcher->look_due_ns = MAX(due_ns, build->jobs.time_ns + FRAME_NS);
	return WATCH_RUNNING;
}

static enum watch_status refresh(struct watcher *watcher, struct error *err)
{
	struct watched_build *build = &watcher->build;
	enum watch_status status = look(watcher, err);
	int64_t cpu_ns = own_cpu_ns();

	if (status == WATCH_RUNNING &&
	    (clock_now() >= watcher->count_due_ns ||
	     build->progress.run != build->tail.runs)) {
		build_progress_update(&build->progress, &build->tail,
		                      build->recorder.destination);
		watcher->count_due_ns = due_after(cpu_ns, COUNT_REST_RATIO);
	}
	return status;
}

static void sleep_until(int64_t deadline_ns)
{
	struct timespec deadline = clock_span(deadline_ns);

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL);
}

static enum watch_status first_refresh(struct watcher *watcher,
                                       struct error *err)
{
	enum watch_status status = look(watcher, err);

	if (status != WATCH_RUNNING)
		return status;
	sleep_until(clock_now() + FIRST_FRAME_NS);
	return refresh(watcher, err);
}

static void draw(const struct watched_build *build)
{
	struct screen screen = screen_open(stdout);
	char *text = NULL;
	size_t size;

	screen.out = open_memstream(&text, &size);
	if (!screen.out)
		return;
	print_frame(&screen, build, display_lines());
	if (fclose(screen.out) == 0)
		display_show(text);
	free(text);
}

static enum watch_status follow_on_display(struct watcher *watcher,
                                           struct error *err)
{
	enum watch_status status = WATCH_RUNNING;

	display_open();
	while (status == WATCH_RUNNING) {
		draw(&watcher->build);
		if (!display_wait(watcher->look_due_ns))
			break;
		if (clock_now() >= watcher->look_due_ns)
			status = refresh(watcher, err);
	}
	display_close();
	return status;
}

static void print_whole_frame(const struct watched_build *build)
{
	struct screen screen = screen_open(stdout);

	print_frame(&screen, build, SIZE_MAX);
}

static enum watch_status follow_in_log(struct watcher *watcher,
                                       struct error *err)
{
	enum watch_status status = WATCH_RUNNING;

	for (int64_t due_ns = 0; status == WATCH_RUNNING;) {
		if (clock_now() >= due_ns) {
			due_ns = clock_now() + LOG_FRAME_NS;
			print_whole_frame(&watcher->build);
			putchar('\n');
			if (fflush(stdout) != 0)
				break;
		}
		sleep_until(watcher->look_due_ns);
		status = refresh(watcher, err);
	}
	return status;
}

/*
 * Prefers the destination: if the build deleted its trace, only that is whole.
 * But it may be a pipe, or the next build may have replaced it already.
 */
static bool destination_has_run(const struct watched_build *build)
{
	const char *path = build->recorder.destination;
	char ours[sizeof(struct pt_header) + sizeof(struct pt_stamp)];
	char theirs[sizeof ours];
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return false;

	bool same =
		pread(fd, theirs, sizeof theirs, 0) == sizeof theirs &&
		pread(build->tail.fd, ours, sizeof ours, 0) == sizeof ours &&
		memcmp(ours, theirs, sizeof ours) == 0;
	close(fd);
	return same;
}

/* The path from the current directory, if it is below that. */
static const char *short_path(const char *path)
{
	char cwd[PATH_MAX];

	return path_below(path, getcwd(cwd, sizeof cwd)) ?: path;
}

static int print_summary(const struct watched_build *build, struct error *err)
{
	const char *destination = build->recorder.destination;
	bool delivered = destination_has_run(build);
	char held[32];
	size_t runs;

	snprintf(held, sizeof held, "/proc/self/fd/%d", build->tail.fd);

	const char *path = delivered ? destination : held;
	struct load_request request = { .paths = &path,
		                        .count = 1,
		                        .totals_suffice = true };
	struct run *run = load_merged(&request, &runs, err);
	if (!run)
		return -1;

	struct screen screen = screen_open(stdout);
	bool killed = build->tail.lost ? run->unfinished : !build->tail.ended;
	if (!killed)
		report_summary(&screen, run, runs,
		               delivered ? short_path(destination) : NULL);
	run_free(run);
	return killed ? explain_killed(short_path(destination), err) : 0;
}

static int follow(struct watcher *watcher, bool once, struct error *err)
{
	enum watch_status status = first_refresh(watcher, err);

	if (status == WATCH_RUNNING && once)
		print_whole_frame(&watcher->build);
	else if (status == WATCH_RUNNING && display_is_available())
		status = follow_on_display(watcher, err);
	else if (status == WATCH_RUNNING)
		status = follow_in_log(watcher, err);
	if (status == WATCH_LAUNCHER_GONE)
		return print_summary(&watcher->build, err);
	return status == WATCH_FAILED ? -1 : 0;
}

static int run_watch(void *data, struct operands files, struct error *err)
{
	const struct watch_settings *settings = data;
	struct watcher watcher = { 0 };
	struct watched_build *build = &watcher.build;

	if (files.count > 1)
		return fail(err, "watch takes one file");

	const char *failure = proc_open(&watcher.proc);
	int status = failure ? fail(err, "cannot watch a build: %s", failure)
	                     : recorder_find(&build->recorder, &watcher.proc,
	                                     files.items[0], err);
	if (status == 0) {
		build->tail.path = build->recorder.destination;
		build->tail.fd = build->recorder.trace;
		status = follow(&watcher, settings->once, err);
		build_progress_release(&build->progress);
		running_jobs_release(&build->jobs);
		tail_close(&build->tail);
	}
	proc_close(&watcher.proc);
	return status;
}

const struct command command_watch = {
	.name = "watch",
	.operands = "[FILE]",
	.summary = "show a running build's jobs, cores and memory",
	.details = "Follows the `phasetrace run` that was started in this "
		   "directory or below it,\n"
		   "or the one that records into FILE. Press q to leave; the "
		   "build goes on.",
	.options = options,
	.settings_size = sizeof(struct watch_settings),
	.run = run_watch,
};
