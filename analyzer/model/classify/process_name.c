#include "model/classify/process_name.h"

#include "base/text.h"

enum {
	MAX_COMMAND_BYTES = 200
};

void add_command_words(struct buffer *text, const char *program,
                       const char *const *args)
{
	size_t limit = text->size + MAX_COMMAND_BYTES;

	buffer_add_text(text, program);
	for (; *args && text->size <= limit; args++) {
		buffer_add_char(text, ' ');
		buffer_add(text, *args, strnlen(*args, MAX_COMMAND_BYTES));
	}
	if (text->size <= limit)
		return;

	/* Do not cut in the middle of a UTF-8 character. */
	while (limit > 0 && (text->data[limit] & 0xc0) == 0x80)
		limit--;
	buffer_truncate(text, limit);
	buffer_add_text(text, "...");
}

void add_process_command(struct buffer *text, const struct process *process)
{
	const char *const *args = process->argv + (*process->argv != NULL);
	const char *const *script = args;

	/* The tool of `python3 -u gen.py x` is gen.py, so we say "gen.py x". */
	while (*script && **script == '-')
		script++;
	if (*script && text_equal(path_name(*script), process->tool) &&
	    !text_equal(path_name(*process->argv), process->tool))
		args = script + 1;
	add_command_words(text, process->tool, args);
}

void add_tool_and_unit(struct buffer *text, const struct process *process)
{
	buffer_add_text(text, process->tool);
	if (process->unit)
		buffer_format(text, " %s", process->unit);
}

bool is_named_by_unit(const struct run *run, const struct process *process)
{
	const struct process *parent = run_process(run, process->parent);

	if (!process->unit || !*process->argv)
		return process->unit != NULL;
	if (process->role == ROLE_OTHER)
		return !parent || parent->unit != process->unit;
	return process->role != ROLE_SHELL && process->role != ROLE_BUILD;
}

void add_process_name(struct buffer *text, const struct run *run,
                      const struct process *process)
{
	if (is_named_by_unit(run, process))
		add_tool_and_unit(text, process);
	else
		add_process_command(text, process);
}
