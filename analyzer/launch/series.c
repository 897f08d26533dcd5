#include "launch/series.h"

#include "base/clock.h"

#include <sys/wait.h>

static bool succeeded(struct outcome outcome)
{
	return !outcome.start_error && outcome.status == 0;
}

/* A signal that came between two commands ends the series, and then us. */
static bool interrupted(struct series *series, struct signals *signals)
{
	while (signals_wait(signals, 0, 0))
		continue;
	if (!signals->interruption)
		return false;
	series->last_stage = STAGE_INTERRUPTED;
	series->last = (struct outcome){
		.status = signals->interruption, /* killed by that signal */
	};
	return true;
}

static bool run_untraced(struct series *series, struct launcher *launcher,
                         enum series_stage stage, const char *const *argv)
{
	series->last_stage = stage;
	series->last = launch_untraced(launcher, argv);
	return succeeded(series->last);
}

static bool get_ready(struct series *series, struct launcher *launcher,
                      const char *prepare)
{
	const char *argv[] = { "/bin/sh", "-c", prepare, NULL };

	if (interrupted(series, &launcher->signals))
		return false;
	return !prepare ||
	       (run_untraced(series, launcher, STAGE_PREPARE, argv) &&
	        !interrupted(series, &launcher->signals));
}

static void run_traced(struct series *series, struct launcher *launcher,
                       const struct series_plan *plan)
{
	struct recording *recording = &series->recording;

	series->last_stage = STAGE_RUN;
	series->last = launch_traced(launcher, plan->argv, recording);
	if (!series->last.start_error) {
		series->recorded++;
		if (plan->after_run)
			plan->after_run(recording);
	} else if (!series->recorded) {
		destination_roll_back(recording->destination);
		recording_close(recording);
	}
	if (succeeded(series->last)) {
		VECTOR_PUSH(&series->wall_ns, series->last.wall_ns);
		VECTOR_PUSH(&series->cpu_ns, series->last.cpu_ns);
	}
}

static void announce(const struct series_plan *plan, int64_t done,
                     int64_t spent_ns)
{
	bool warming_up = done < plan->warmups;
	double left = (double)(plan->warmups + plan->runs - done);
	double left_ns = done ? (double)spent_ns / (double)done * left : 0;

	if (!plan->announce)
		return;
	plan->announce((struct series_progress){
		.warming_up = warming_up,
		.number = done + 1 - (warming_up ? 0 : plan->warmups),
		.total = warming_up ? plan->warmups : plan->runs,
		.left_ns = done && left_ns < (double)MEASURE_LIMIT
	                           ? (int64_t)left_ns
	                           : UNKNOWN,
	});
}

int series_step(struct series *series, struct launcher *launcher,
                const struct series_plan *plan, struct destination *destination,
                struct error *err)
{
	bool ready = get_ready(series, launcher, plan->prepare);

	/* Cleaning up before a build may well delete the trace. */
	if (series->recorded)
		recording_restore(&series->recording);
	if (!ready)
		return 0;

	if (!destination)
		run_untraced(series, launcher, STAGE_WARMUP, plan->argv);
	else if (series->recorded ||
	         recording_open(&series->recording, destination, err) == 0)
		run_traced(series, launcher, plan);
	else
		return -1;
	return 0;
}

bool series_is_sound(const struct series *series)
{
	return succeeded(series->last);
}

static int follow_plan(struct series *series, struct launcher *launcher,
                       const struct series_plan *plan,
                       struct destination *destination, struct error *err)
{
	int64_t start_ns = clock_now();

	for (int64_t done = 0;
	     done < plan->warmups + plan->runs && series_is_sound(series);
	     done++) {
		announce(plan, done, clock_now() - start_ns);
		if (series_step(series, launcher, plan,
		                done < plan->warmups ? NULL : destination,
		                err) < 0)
			return -1;
	}
	return 0;
}

int series_run(struct series *series, struct launcher *launcher,
               const struct series_plan *plan, struct destination *destination,
               struct error *err)
{
	*series = (struct series){ 0 };
	signals_take_over(&launcher->signals);
	int result = follow_plan(series, launcher, plan, destination, err);
	signals_finish(&launcher->signals);
	return result;
}

void series_release(struct series *series)
{
	if (series->recorded)
		recording_close(&series->recording);
	VECTOR_RELEASE(&series->wall_ns);
	VECTOR_RELEASE(&series->cpu_ns);
}
