#include "cli/run/summary.h"

#include "analysis/diff/statistics.h"
#include "base/buffer.h"
#include "base/numbers.h"
#include "base/text.h"
#include "cli/run/isolate.h"
#include "cli/run/record_tree.h"
#include "io/git_ignore.h"
#include "load/load.h"
#include "output/report/report.h"

#include <inttypes.h>
#include <sys/wait.h>

void run_say(const char *format, ...)
{
	struct screen screen = screen_open(stderr);
	struct buffer message = { 0 };
	va_list args;

	va_start(args, format);
	buffer_vformat(&message, format, args);
	va_end(args);
	screen_print(&screen, STYLE_PLAIN, "phasetrace: %s", message.data);
	screen_newline(&screen);
	fflush(stderr);
	buffer_release(&message);
}

/* A whole line each time, since the build shares the terminal. */
void run_announce(struct series_progress progress)
{
	struct screen screen = screen_open(stderr);

	screen_print(&screen, STYLE_ACCENT, "%s %" PRId64 "/%" PRId64,
	             progress.warming_up ? "Warm-up" : "Run", progress.number,
	             progress.total);
	if (known(progress.left_ns))
		screen_print(&screen, STYLE_FAINT, "   about %s left",
		             human_time(progress.left_ns).text);
	screen_newline(&screen);
	fflush(stderr);
}

void run_explain_ending(const struct series *series,
                        const struct series_plan *plan)
{
	int code = series->last.status;
	struct formatted status = WIFSIGNALED(code)
	                                  ? human_ending(-1, WTERMSIG(code))
	                                  : human_ending(WEXITSTATUS(code), 0);
	bool preparing = series->last_stage == STAGE_PREPARE;
	int64_t kept = series->recorded;

	if (series->last.start_error)
		run_say("cannot run %s: %s",
		        preparing ? "/bin/sh" : plan->argv[0],
		        strerror(series->last.start_error));
	else if (code == 0)
		return;
	else if (preparing)
		run_say("--prepare failed (%s): %s", status.text,
		        plan->prepare);
	else if (series->last_stage == STAGE_WARMUP)
		run_say("a warm-up run failed (%s)", status.text);
	else if (series->last_stage == STAGE_RUN && plan->runs > 1)
		run_say("run %" PRId64 " failed (%s)", kept, status.text);

	if (kept > 0 && kept < plan->runs)
		run_say("stopped after %" PRId64 " of %" PRId64
		        " runs, which the trace keeps",
		        kept, plan->runs);
}

static void print_spread(const struct screen *screen, const char *name,
                         const int64_t *values, size_t count)
{
	struct spread spread = spread_of(values, count);

	screen_print(screen, STYLE_PLAIN, "  %-5smedian ", name);
	screen_print(screen, STYLE_STRONG, "%s",
	             human_time(spread.median).text);
	screen_print(screen, STYLE_PLAIN, " ±%s (%s)   min %s   max %s",
	             human_time(spread.half_range).text,
	             human_share(spread.half_range, spread.median).text,
	             human_time(spread.min).text, human_time(spread.max).text);
	screen_newline(screen);
}

static void print_spreads(const struct screen *screen,
                          const struct series *series)
{
	size_t count = series->wall_ns.count;

	if (count < 2)
		return;
	screen_line(screen, STYLE_STRONG, "Median and spread of %zu runs",
	            count);
	print_spread(screen, "wall", series->wall_ns.items, count);
	print_spread(screen, "cpu", series->cpu_ns.items, count);
	screen_newline(screen);
}

/* NULL if the trace cannot be read again. */
static const char *shown_path(const struct recording *recording)
{
	const struct destination *destination = recording->destination;

	if (recording->undelivered)
		return recording->path;
	if (destination->is_stream)
		return NULL;
	return destination->renumbered ? path_name(destination->path)
	                               : destination->name;
}

static bool has_note(const struct run *run, const char *sentence)
{
	FOR_EACH (note, &run->notes) {
		if (text_equal(*note, sentence))
			return true;
	}
	return false;
}

/* An untracked file changes `go build`'s stamp, and gets into `npm pack`. */
static void warn_if_git_lists(const struct recording *recording)
{
	const struct destination *destination = recording->destination;

	if (destination->is_default && !recording->undelivered &&
	    git_would_list(destination->path))
		run_say("git does not ignore the trace: add %s* to .gitignore",
		        destination->name);
}

struct summary_request {
	struct series *series;
	const struct role_rules *rules;
	bool records_tree;
};

static void summarize(void *context)
{
	const struct summary_request *wanted = context;
	struct series *series = wanted->series;
	struct recording *recording = &series->recording;
	const char *path = recording->path, *loss = recording_loss(recording);
	struct load_request request = { .paths = &path,
		                        .count = 1,
		                        .rules = wanted->rules,
		                        .totals_suffice = true };
	struct screen screen = screen_open(stderr);
	struct error err;
	size_t runs;

	if (wanted->records_tree)
		request.tree_reader =
			(struct run_sink){ record_tree_of, recording };
	print_spreads(&screen, series);
	struct run *run = load_merged(&request, &runs, &err);
	if (run)
		report_summary(&screen, run, runs, shown_path(recording));
	else
		run_say("no summary: %s", err.message);
	if (loss && !(run && has_note(run, loss)))
		run_say("%s", loss);
	warn_if_git_lists(recording);
	run_free(run);
}

void run_summarize(struct series *series, const struct role_rules *rules,
                   bool records_tree)
{
	const char *failure =
		isolate(summarize, &(struct summary_request){ series, rules,
	                                                      records_tree });
	const char *path = shown_path(&series->recording);

	if (failure)
		run_say("no summary: %s%s%s", failure,
		        path ? "; the trace is in " : "", path ?: "");
}
