/*
 * A span for each process and phase, named by OpenTelemetry's conventions for
 * command-line programs. Ids are derived from the run, so a trace that is
 * exported twice gives the same spans.
 */

#include "output/export/export.h"

#include "analysis/analysis.h"
#include "analysis/totals/activity.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "base/text.h"
#include "output/export/otlp_writer.h"
#include "output/export/thread_labels.h"

struct otlp_export {
	const struct export_job *job;
	struct otlp_writer writer;
	struct thread_labels threads;
	uint32_t *parents; /* see export_parents() */
	int64_t unix_ns;   /* the run's start */
	uint64_t seed;
};

/* 0 is not a valid id. */
static uint64_t nth_id(uint64_t seed, uint64_t number)
{
	return hash_combine(seed, number) ?: 1;
}

/* For NONE it is the span that the whole run hangs below, or 0. */
static uint64_t process_span_id(const struct otlp_export *export, uint32_t id)
{
	return id == NONE ? export->job->run->trace_parent.span_id
	                  : nth_id(export->seed, id);
}

static uint64_t phase_span_id(const struct otlp_export *export, uint32_t id)
{
	return nth_id(export->seed, export->job->run->processes.count + id);
}

static void write_process(struct otlp_export *export, uint32_t id)
{
	const struct analysis *analysis = export->job->analysis;
	const struct run *run = export->job->run;
	const struct process *process = run_process(run, id);
	struct otlp_writer *writer = &export->writer;
	struct formatted ending =
		human_ending(process->exit_code, process->signal);
	struct otlp_span span = {
		.id = process_span_id(export, id),
		.parent_id = process_span_id(export, export->parents[id]),
		.name = process->tool,
		.host = host_of(run, id),
		.start_unix_ns =
			measure_add(export->unix_ns, process->start_ns),
		.wall_ns = process_wall_ns(process),
		.error = process_failed(process) ? ending.text : NULL,
	};

	otlp_begin_span(writer, &span);
	otlp_string(writer, "process.executable.name",
	            process->exe ? path_name(process->exe) : process->tool);
	otlp_string(writer, "process.executable.path", process->exe);
	otlp_integer(writer, "process.pid", process->pid ?: UNKNOWN);
	otlp_integer(writer, "process.exit.code",
	             process->exit_code >= 0 ? process->exit_code : UNKNOWN);
	otlp_strings(writer, "process.command_args", process->argv);
	otlp_string(writer, "process.working_directory", process->cwd);

	otlp_string(writer, "phasetrace.role", role_name(process->role));
	otlp_string(writer, "phasetrace.unit", process->unit);
	otlp_integer(writer, "phasetrace.self_ns",
	             analysis->times.of[id].self_ns);
	otlp_integer(writer, "phasetrace.cpu_ns", process->cpu_ns);
	otlp_integer(writer, "phasetrace.cpu_wait_ns", process->cpu_wait_ns);
	otlp_integer(writer, "phasetrace.max_rss_bytes",
	             process->max_rss_bytes);
	otlp_flag(writer, "phasetrace.max_rss_is_bound", process->rss_is_bound);
	otlp_integer(writer, "phasetrace.signal", process->signal ?: UNKNOWN);
	otlp_flag(writer, "phasetrace.failure",
	          failures_include(&analysis->failures, id));
	otlp_flag(writer, "phasetrace.forked", process->forked);
	otlp_flag(writer, "phasetrace.opaque", process->opaque);
	otlp_flag(writer, "phasetrace.unfinished", process->unfinished);
	otlp_end_span(writer);
}

static bool has_span(const struct export_job *job, const struct phase *phase)
{
	return known(phase->start_ns) && known(phase->wall_ns) &&
	       export_lists(job, phase->wall_ns);
}

/* The phase around it if that has a span, or else its process. */
static uint64_t span_around(const struct otlp_export *export,
                            const struct phase *phase)
{
	const struct export_job *job = export->job;
	const struct process *process = run_process(job->run, phase->process);

	if (phase->parent != NONE &&
	    has_span(job, &job->run->phases.items[phase->parent]))
		return phase_span_id(export, phase->parent);
	if (process && !export_lists(job, process_wall_ns(process)))
		return process_span_id(export, export->parents[phase->process]);
	return process_span_id(export, phase->process);
}

static void write_phase(struct otlp_export *export, uint32_t id)
{
	const struct run *run = export->job->run;
	const struct phase *phase = &run->phases.items[id];
	struct otlp_writer *writer = &export->writer;
	struct otlp_span span = {
		.id = phase_span_id(export, id),
		.parent_id = span_around(export, phase),
		.name = phase->name,
		.host = host_of(run, phase->process),
		.start_unix_ns = measure_add(export->unix_ns, phase->start_ns),
		.wall_ns = phase->wall_ns,
	};

	otlp_begin_span(writer, &span);
	otlp_string(writer, "phasetrace.phase", phase->name);
	otlp_strings(writer, "phasetrace.args", phase->args);
	otlp_string(writer, "phasetrace.unit", phase->unit);
	otlp_string(writer, "thread.name",
	            thread_label(&export->threads, phase->thread));
	otlp_integer(writer, "phasetrace.self_ns", phase->self_ns);
	otlp_integer(writer, "phasetrace.cpu_ns", phase->detail->cpu_ns);
	otlp_integer(writer, "phasetrace.gc_ns", phase->gc_ns);
	otlp_integer(writer, "phasetrace.allocated_bytes",
	             phase->detail->allocated_bytes);
	otlp_end_span(writer);
}

/* Back ends drop spans from 1970, so a profile with no date ends now. */
static int64_t start_unix_ns(const struct run *run)
{
	if (known(run->unix_ns))
		return run->unix_ns;
	fputs("phasetrace: warning: the input does not say when it ran, so its "
	      "spans are dated now\n",
	      stderr);
	return clock_read(CLOCK_REALTIME) - run_span_ns(run);
}

static void write_otlp(const struct export_job *job)
{
	const struct run *run = job->run;
	const char *service = getenv("OTEL_SERVICE_NAME");
	struct otlp_export export = {
		.job = job,
		.writer.json.out = job->out,
		.writer.service = service && *service ? service : "phasetrace",
		.threads = thread_labels_of(run),
		.parents = export_parents(job),
		.unix_ns = start_unix_ns(run),
	};

	export.seed = hash_string(
		hash_combine(export.unix_ns, run->monotonic_ns), run->host);
	for (int half = 0; half < 2; half++)
		export.writer.trace_id[half] =
			run->trace_parent.span_id
				? run->trace_parent.trace_id[half]
				: nth_id(~export.seed, half);

	for (uint32_t id = 0; id < run->processes.count; id++) {
		if (export_lists(job, process_wall_ns(run_process(run, id))))
			write_process(&export, id);
	}
	for (uint32_t id = 0; id < run->phases.count; id++) {
		if (has_span(job, &run->phases.items[id]))
			write_phase(&export, id);
	}
	otlp_flush(&export.writer);
	free(export.parents);
	thread_labels_release(&export.threads);
}

const struct export_format export_otlp = {
	.summary = "spans for OpenTelemetry, as JSON lines",
	.extensions = { ".otlp.json", ".otlp", ".jsonl" },
	.write = write_otlp,
	.every_run = true,
	.needs_analysis = true,
	.needs_starts = true,
};
