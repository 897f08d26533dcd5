/* Takes a trace through the reader, and on through each command in turn. */

#include "trace/trace.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/options.h"
#include "fuzz/reseal.h"
#include "fuzz/target.h"

static const char *const command_lines[][5] = {
	{ "report" },
	{ "report", "--json" },
	{ "report", "--tree" },
	{ "report", "--passes" },
	{ "report", "--by", "unit" },
	{ "report", "--by", "phase" },
	{ "report", "--by", "thread" },
	{ "report", "--by", "header" },
	{ "report", "--by", "template" },
	{ "report", "--by", "dir" },
	{ "report", "--why" },
	{ "report", "--markdown" },
	{ "aggregate" },
	{ "simulate", "--jobs", "2" },
	{ "export", "--format", "json" },
	{ "export", "--format", "chrome" },
	{ "export", "--format", "html" },
	{ "export", "--format", "folded" },
	{ "export", "--format", "otlp" },
	{ "export", "--format", "csv", "--redact" },
};

static void check_run(struct run *run, void *unused)
{
	(void)unused;
	FOR_EACH (process, &run->processes) {
		assert(process->parent == NONE ||
		       process->parent < process_id(run, process));
		assert(0 <= process->start_ns &&
		       process->start_ns <= process->end_ns);
		assert(known_or(process->cpu_ns, 0) >= 0);
	}
	run_free(run);
}

static bool is_readable(const char *data, size_t size)
{
	struct input *in =
		input_open_memory("input", (struct bytes){ data, size });
	struct error err;
	int status = trace_load(in, true, (struct run_sink){ check_run, NULL },
	                        &err);

	assert(status == 0 || text_starts(err.message, "input"));
	input_close(in);
	return status == 0;
}

static void run_command(const char *const *line, char *path)
{
	const struct command *const *command = commands;
	char *args[COUNT_OF(*command_lines) + 1] = { 0 }, **arg = args;
	struct operands operands;
	struct error err;

	while (!text_equal((*command)->name, *line))
		command++;
	while (*++line)
		*arg++ = (char *)*line;
	*arg = path;

	void *settings = allocate(1, (*command)->settings_size);
	if ((*command)->defaults)
		memcpy(settings, (*command)->defaults,
		       (*command)->settings_size);
	enum parse_outcome outcome =
		options_parse(*command, args, settings, &operands, &err);
	assert(outcome == PARSE_DONE);
	(*command)->run(settings, operands, &err);
	free(settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static FILE *discarded;
	char *copy = memcpy(allocate(size + 1, 1), data, size);

	if (!discarded)
		discarded = freopen("/dev/null", "w", stdout);
	is_readable(copy, size);
	reseal(copy, size);
	if (is_readable(copy, size))
		run_command(command_lines[hash_bytes(0, copy, size) %
		                          COUNT_OF(command_lines)],
		            as_file(copy, size));
	free(copy);
	return 0;
}
