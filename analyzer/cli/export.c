#include "output/export/export.h"
#include "base/text.h"
#include "cli/options.h"
#include "io/output_file.h"
#include "load/load.h"

#include <signal.h>
#include <strings.h>

struct settings {
	const char *format;
	const char *output;
	struct role_rules rules;
};

struct format {
	const char *name;
	const char *extension;
	void (*write)(const struct export_job *job);
};

/* The first match of an extension wins. */
static const struct format formats[] = {
	{ "json", ".json", export_json },
};

static const struct option options[] = {
	{ "format", 0, "json|chrome|html|csv|folded", option_text,
	  offsetof(struct settings, format),
	  "what to write (default: by the extension of OUT)" },
	{ "output", 'o', "OUT", option_text, offsetof(struct settings, output),
	  "replace the file OUT (default: standard output)" },
	ROLE_OPTION(struct settings, rules),
	{ 0 },
};

static bool has_extension(const char *path, const char *extension)
{
	size_t length = strlen(path), wanted = strlen(extension);
	return length >= wanted &&
	       !strcasecmp(path + length - wanted, extension);
}

static const struct format *choose_format(const struct settings *settings,
                                          struct error *err)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (settings->format
		            ? text_equal(settings->format, formats[i].name)
		            : has_extension(settings->output,
		                            formats[i].extension))
			return &formats[i];
	}
	fail(err, "export needs --format %s", options[0].value);
	return NULL;
}

static int write_merged(const struct format *format,
                        const struct load_request *request,
                        struct export_job job, struct error *err)
{
	struct run *run = load_merged(request, &job.runs, err);

	if (!run)
		return -1;
	job.run = run;
	format->write(&job);
	run_free(run);
	return 0;
}

static int run_export(void *data, struct operands files, struct error *err)
{
	static const char *const default_files[] = { DEFAULT_TRACE, NULL };
	const struct settings *settings = data;
	struct load_request request = {
		.paths = files.count ? files.items : default_files,
		.count = files.count ? files.count : 1,
		.rules = &settings->rules,
	};

	const struct format *format = choose_format(settings, err);
	if (!format)
		return -1;
	for (size_t i = 0; i < request.count; i++) {
		if (output_file_clobbers(settings->output, request.paths[i]))
			return fail(err, "%s is both an input and the output",
			            request.paths[i]);
	}

	/* Both come back as errors of write(). */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);

	struct output_file *file = output_file_open(settings->output, err);
	if (!file)
		return -1;
	struct export_job job = { .out = output_file_stream(file) };
	if (write_merged(format, &request, job, err) < 0) {
		output_file_abandon(file);
		return -1;
	}
	return output_file_commit(file, err);
}

const struct command command_export = {
	.name = "export",
	.operands = "[FILE...]",
	.summary = "write a timeline page, or data for other tools",
	.options = options,
	.defaults = &(struct settings){ .output = "-" },
	.settings_size = sizeof(struct settings),
	.run = run_export,
};
