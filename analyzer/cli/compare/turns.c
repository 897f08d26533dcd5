#include "cli/compare/turns.h"

#include "base/clock.h"
#include "base/numbers.h"
#include "cli/compare/captured.h"
#include "cli/run/record_tree.h"
#include "cli/run/summary.h"
#include "load/load.h"
#include "output/text/screen.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>

struct turn_taker {
	struct turns *turns;
	struct launcher launcher;
	struct captured output;
	struct screen progress;
	int64_t start_ns;
	struct error *err;
};

void turns_add(struct turns *turns, const char *name, const char *const *argv,
               const char *prepare, const char *trace)
{
	sides_add(&turns->sides, name);
	VECTOR_PUSH(&turns->list,
	            (struct turn){ .plan = { .argv = argv,
	                                     .prepare = prepare,
	                                     .after_run = record_build_tree },
	                           .trace = trace });
}

static struct side *side_of_turn(const struct turns *turns,
                                 const struct turn *turn)
{
	return &turns->sides.list.items[turn - turns->list.items];
}

static void clear_progress(const struct turn_taker *taker)
{
	if (taker->progress.terminal && !taker->turns->quiet)
		fprintf(stderr, "\r%*s\r", taker->progress.columns - 1, "");
}

/* `done` counts the warm-ups too. A terminal gets one line for all rounds. */
static void show_progress(const struct turn_taker *taker, int64_t done)
{
	const struct turns *turns = taker->turns;
	int64_t round = done - turns->warmups;
	int64_t last = turns->rounds
	                       ?: (MAX(round, 0) / ROUNDS_PER_LOOK + 1) *
	                                  ROUNDS_PER_LOOK;
	double left_ns = (double)(clock_now() - taker->start_ns) /
	                 (double)MAX(done, 1) * (double)(last - round);

	if (turns->quiet)
		return;
	clear_progress(taker);
	if (round < 0)
		screen_print(&taker->progress, STYLE_ACCENT,
		             "Warm-up %" PRId64 "/%" PRId64, done + 1,
		             turns->warmups);
	else
		screen_print(&taker->progress, STYLE_ACCENT,
		             "Round %" PRId64 "/%" PRId64, round + 1, last);
	if (done > 0 && left_ns < (double)MEASURE_LIMIT)
		screen_print(&taker->progress, STYLE_FAINT,
		             "   about %s left%s",
		             human_time((int64_t)left_ns).text,
		             !turns->rounds && last > ROUNDS_PER_LOOK
		                     ? ", since the result is unclear"
		                     : "");
	if (!taker->progress.terminal)
		screen_newline(&taker->progress);
	fflush(stderr);
}

static const char *describe_ending(struct turns *turns, const struct turn *turn)
{
	struct outcome last = turn->series.last;

	if (last.start_error)
		return pool_format(&turns->strings, "cannot run %s: %s",
		                   turn->plan.argv[0],
		                   strerror(last.start_error));
	return pool_intern(&turns->strings,
	                   (WIFSIGNALED(last.status)
	                            ? human_ending(-1, WTERMSIG(last.status))
	                            : human_ending(WEXITSTATUS(last.status), 0))
	                           .text);
}

/* Returns 0 if the other commands go on. */
static int take_failure(struct turn_taker *taker, struct turn *turn)
{
	struct turns *turns = taker->turns;
	struct side *side = side_of_turn(turns, turn);
	const char *ending = describe_ending(turns, turn);

	turns->interruption = taker->launcher.signals.interruption;
	if (turns->interruption)
		return fail(taker->err, "interrupted");
	clear_progress(taker);
	if (turns->survives_failure) {
		const char *line =
			captured_first_line(&taker->output, &turns->strings);

		side->failure = line ? pool_format(&turns->strings, "%s (%s)",
		                                   line, ending)
		                     : ending;
		return 0;
	}
	captured_print_tail(&taker->output, &taker->progress);
	if (turn->series.last_stage == STAGE_PREPARE)
		return fail(taker->err, "--prepare failed (%s): %s", ending,
		            turn->plan.prepare);
	return fail(taker->err, "a command failed (%s): %s", ending,
	            side->name);
}

static int take_turn(struct turn_taker *taker, struct turn *turn,
                     bool warming_up)
{
	taker->launcher.label = side_of_turn(taker->turns, turn)->name;
	captured_begin(&taker->output);
	int status =
		series_step(&turn->series, &taker->launcher, &turn->plan,
	                    warming_up ? NULL : &turn->destination, taker->err);
	captured_end(&taker->output);
	if (status < 0)
		return -1;
	return series_is_sound(&turn->series) ? 0 : take_failure(taker, turn);
}

static int load_turn(struct turn_taker *taker, struct turn *turn)
{
	struct side *side = side_of_turn(taker->turns, turn);
	struct run_sink sink = side_refill(side);
	const char *path = turn->series.recording.path;
	struct load_request request = { .paths = &path,
		                        .count = 1,
		                        .rules = taker->turns->rules };

	if (side->failure)
		return 0;
	/* Another command may have cleaned the directory. */
	recording_restore(&turn->series.recording);
	if (load_each(&request, sink, taker->err) < 0)
		return -1;
	return has_runs(side) ? 0 : fail(taker->err, "%s holds no run", path);
}

/* Compares the runs so far. Returns 1 if they suffice, 0 if not, or -1. */
static int look(struct turn_taker *taker)
{
	struct turns *turns = taker->turns;

	FOR_EACH (turn, &turns->list) {
		if (load_turn(taker, turn) < 0)
			return -1;
	}
	sides_compare(&turns->sides, true,
	              turns->rounds ? SIGNIFICANCE_LEVEL : LEVEL_PER_LOOK);
	if (sides_check_gate(&turns->sides, turns->gate, taker->err) < 0)
		return -1;
	turns->unsettled = !turns->rounds &&
	                   !sides_are_settled(&turns->sides, turns->gate);
	return !turns->unsettled;
}

static int take_rounds(struct turn_taker *taker)
{
	struct turns *turns = taker->turns;
	int64_t step = turns->rounds ?: ROUNDS_PER_LOOK;
	int64_t last = turns->rounds ?: MOST_ROUNDS;
	int status = 0;

	taker->start_ns = clock_now();
	for (int64_t round = -turns->warmups; round < last && status == 0;
	     round++) {
		show_progress(taker, round + turns->warmups);
		FOR_EACH (turn, &turns->list) {
			if (!side_of_turn(turns, turn)->failure &&
			    take_turn(taker, turn, round < 0) < 0)
				return -1;
		}
		if (round >= 0 && (round + 1) % step == 0)
			status = look(taker);
	}
	return MIN(status, 0);
}

static void keep_trace(struct turn *turn)
{
	struct error err;
	int status;

	if (turn->series.recorded) {
		recording_restore(&turn->series.recording);
		status = recording_deliver(&turn->series.recording, &err);
	} else {
		status = destination_set_aside(&turn->destination, &err);
	}
	if (status < 0)
		run_say("%s", err.message);
	series_release(&turn->series);
}

static int take_all_turns(struct turn_taker *taker)
{
	struct turns *turns = taker->turns;
	struct signals *signals = &taker->launcher.signals;

	FOR_EACH (turn, &turns->list) {
		if (destination_check(&turn->destination, turn->trace, true,
		                      taker->err) < 0)
			return -1;
	}
	if (turns->temporary_dir)
		environment_set(&taker->launcher.environment, "TMPDIR",
		                turns->temporary_dir);
	if (captured_open(&taker->output, taker->err) < 0)
		return -1;
	signals_take_over(signals);

	int status = take_rounds(taker);
	clear_progress(taker);
	FOR_EACH (turn, &turns->list)
		keep_trace(turn);
	signals_finish(signals);
	captured_close(&taker->output);
	return status;
}

int turns_run(struct turns *turns, struct error *err)
{
	struct turn_taker taker = { .turns = turns, .err = err };

	if (launcher_open(&taker.launcher, err) < 0)
		return -1;
	taker.progress = screen_open(stderr);

	int status = take_all_turns(&taker);
	signals_release(&taker.launcher.signals);
	environment_release(&taker.launcher.environment);
	return status;
}

void turns_finish(struct turns *turns)
{
	sides_release(&turns->sides);
	VECTOR_RELEASE(&turns->list);
	pool_release(&turns->strings);
	if (turns->interruption)
		signals_die_of(turns->interruption);
}
