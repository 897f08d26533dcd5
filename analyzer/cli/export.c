#include "analysis/redact.h"
#include "base/text.h"
#include "cli/export_formats.h"
#include "cli/options.h"
#include "io/output_file.h"
#include "load/files.h"
#include "load/load.h"
#include "load/script_names.h"
#include "model/nesting.h"
#include "trace/trace.h"

#include <signal.h>
#include <sys/stat.h>

struct export_settings {
	const char *format;
	const char *output;
	int64_t min_duration_ns;
	bool redact;
	struct role_rules rules;
};

static const struct option options[] = {
	{ "format", 0, EXPORT_FORMAT_NAMES, option_text,
	  offsetof(struct export_settings, format),
	  "what to write (default: by the extension of OUT)" },
	{ "output", 'o', "OUT", option_text,
	  offsetof(struct export_settings, output),
	  "replace the file OUT (default: standard output)" },
	{ "min-duration", 0, "TIME", option_duration,
	  offsetof(struct export_settings, min_duration_ns),
	  "leave out what took less than TIME, such as 5ms" },
	{ "redact", 0, NULL, option_flag,
	  offsetof(struct export_settings, redact),
	  "leave out arguments and home directories, for sharing" },
	ROLE_OPTION(struct export_settings, rules),
	{ 0 },
};

struct exporter {
	const struct export_format *format;
	struct export_job job;
};

static const struct export_format *
choose_format(const struct export_settings *settings, struct error *err)
{
	const struct export_format *format =
		settings->format ? export_format_named(settings->format)
				 : export_format_for_file(settings->output);

	if (!format && text_equal(settings->output, "-"))
		fail(err, "export needs --format %s", EXPORT_FORMAT_NAMES);
	else if (!format)
		fail(err, "%s: unknown extension; add --format %s",
		     settings->output, EXPORT_FORMAT_NAMES);
	return format;
}

/* Of the files in a directory, only those that can be read are inputs. */
static bool is_input(const struct file *file)
{
	struct load_request request = { .paths = &file->path, .count = 1 };
	struct error ignored;

	if (!file->dir)
		return true;

	struct run *run = load_merged(&request, NULL, &ignored);
	bool readable = run != NULL;
	run_free(run);
	return readable;
}

static int protect_inputs(const char *output,
                          const struct load_request *request, struct error *err)
{
	struct files files = { 0 };
	int status = 0;

	for (size_t i = 0; i < request->count && status == 0; i++)
		status = files_add(&files, request->paths[i], err);
	FOR_EACH (file, &files.list) {
		if (status == 0 && output_file_clobbers(output, file->path) &&
		    is_input(file))
			status = fail(err, "%s is both an input and the output",
			              file->path);
	}
	files_release(&files);
	return status;
}

static bool lacks_starts(const struct run *run)
{
	FOR_EACH (phase, &run->phases) {
		if (phase_is_timed(phase))
			return false;
	}
	return run->processes.count == 0 && run->phases.count > 0;
}

/* Frees the run. */
static void write_run(struct run *run, void *context)
{
	struct exporter *exporter = context;
	struct export_job job = exporter->job;
	struct analysis analysis = { 0 };
	struct redaction redaction = { 0 };

	if (exporter->format->needs_starts && lacks_starts(run))
		fputs("phasetrace: warning: no phase has a start time, so the "
		      "timeline is empty; try --format folded\n",
		      stderr);
	if (job.redacted)
		forget_unproven_scripts(run);
	if (exporter->format->needs_analysis) {
		analysis = analyze(run, job.runs);
		analysis_name_steps(&analysis);
		job.analysis = &analysis;
	}
	if (job.redacted)
		redaction = redact_run(run, getenv("HOME"));
	if (job.redacted && job.analysis)
		redact_analysis(&redaction, &analysis);

	job.run = job.redacted ? redaction.copy : run;
	job.run_number = ++exporter->job.run_number;
	exporter->format->write(&job);
	analysis_release(&analysis);
	redaction_release(&redaction);
	run_free(run);
}

/* A pipe can be read only once, so we assume that it holds a trace. */
static bool may_be_trace(const char *path)
{
	struct stat status;
	struct error ignored;
	struct bytes head;

	if (text_equal(path, "-") || stat(path, &status) < 0)
		return true;
	if (!S_ISREG(status.st_mode))
		return !S_ISDIR(status.st_mode);

	struct input *in = input_open(path, &ignored);
	bool is_trace = in &&
	                input_peek(in, TRACE_HEAD_SIZE, &head, &ignored) == 0 &&
	                trace_recognizes(head);
	input_close(in);
	return is_trace;
}

/* Profiles must be merged, to find the processes that wrote them. */
static bool has_only_traces(const struct load_request *request)
{
	for (size_t i = 0; i < request->count; i++) {
		if (!may_be_trace(request->paths[i]))
			return false;
	}
	return true;
}

static int write_runs(struct exporter *exporter,
                      const struct load_request *request, struct error *err)
{
	if (exporter->format->every_run && has_only_traces(request))
		return load_each(request,
		                 (struct run_sink){ write_run, exporter }, err);

	struct run *run = load_merged(request, &exporter->job.runs, err);
	if (!run)
		return -1;
	write_run(run, exporter);
	return 0;
}

static int run_export(void *data, struct operands files, struct error *err)
{
	const struct export_settings *settings = data;
	const struct export_format *format = choose_format(settings, err);
	struct load_request request = request_for(files, &settings->rules);

	if (!format || protect_inputs(settings->output, &request, err) < 0)
		return -1;

	request.totals_suffice = format->drops_short_phases;

	/* Both come back as errors of write(). */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	struct output_file *file = output_file_open(settings->output, err);
	if (!file)
		return -1;

	struct exporter exporter = {
		.format = format,
		.job.out = output_file_stream(file),
		.job.min_duration_ns = settings->min_duration_ns,
		.job.redacted = settings->redact,
	};
	if (write_runs(&exporter, &request, err) == 0)
		return output_file_commit(file, err);
	output_file_abandon(file);
	return -1;
}

const struct command command_export = {
	.name = "export",
	.operands = "[FILE...]",
	.summary = "write a timeline page, or data for other tools",
	.print_details = export_formats_print,
	.options = options,
	.defaults = &(struct export_settings){ .output = "-" },
	.settings_size = sizeof(struct export_settings),
	.run = run_export,
};
