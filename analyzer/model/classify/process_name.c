#include "model/classify/process_name.h"

#include "base/path.h"
#include "base/text.h"
#include "model/classify/file_refs.h"

enum {
	COMMAND_BYTES = 200,
	SHORT_COMMAND_BYTES = 60,
};

/* Cuts the text at `limit`, but not in the middle of a UTF-8 character. */
static void cut_at(struct buffer *text, size_t limit)
{
	while (limit > 0 && (text->data[limit] & 0xc0) == 0x80)
		limit--;
	buffer_truncate(text, limit);
	buffer_add_text(text, "...");
}

/* A long command keeps its last file, which tells it from its neighbours. */
static void add_cut_words(struct buffer *text, const char *program,
                          const char *const *args, size_t max_bytes)
{
	size_t limit = text->size + max_bytes, offset, length = 0;
	const char *file = NULL;

	buffer_add_text(text, program);
	for (offset = text->size; *args; offset += 1 + strlen(*args++)) {
		size_t size;
		const char *word = last_file_word(*args, &size);

		if (word &&
		    offset + 1 + (size_t)(word - *args) + size > limit) {
			file = word;
			length = size;
		}
		if (text->size <= limit) {
			buffer_add_char(text, ' ');
			buffer_add(text, *args, strnlen(*args, max_bytes));
		}
	}
	if (text->size <= limit)
		return;

	while (length > max_bytes / 2 || (length && (*file & 0xc0) == 0x80)) {
		file++;
		length--;
	}
	cut_at(text, limit - length);
	if (file)
		buffer_add(text, file, length);
}

static const char *const *tool_args(const struct process *process)
{
	const char *const *args = process->argv + (*process->argv != NULL);
	const char *const *script = args;

	/* The tool of `python3 -u gen.py x` is gen.py, so we say "gen.py x". */
	while (*script && **script == '-')
		script++;
	if (*script && text_equal(path_name(*script), process->tool) &&
	    !text_equal(path_name(*process->argv), process->tool))
		return script + 1;
	return args;
}

void add_command_words(struct buffer *text, const char *program,
                       const char *const *args)
{
	add_cut_words(text, program, args, COMMAND_BYTES);
}

void add_process_command(struct buffer *text, const struct process *process)
{
	add_command_words(text, process->tool, tool_args(process));
}

void add_short_command(struct buffer *text, const struct process *process)
{
	add_cut_words(text, process->tool, tool_args(process),
	              SHORT_COMMAND_BYTES);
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

void add_brief_name(struct buffer *text, const struct process *process)
{
	struct file_refs refs = { 0 };

	if (process->role != ROLE_OTHER || process->unit) {
		add_tool_and_unit(text, process);
		return;
	}
	file_refs_add_process(&refs, process);
	if (refs.product.size > 0)
		buffer_format(text, "%s %s", process->tool, refs.product.data);
	else
		add_process_command(text, process);
	file_refs_release(&refs);
}
