#include "model/classify/command_line.h"

#include "model/classify/syntax/syntax.h"

void command_line_read_as(struct command_line *line,
                          const struct process *process,
                          const struct identity *identity)
{
	struct reading reading = { line, process, NULL, identity->args };

	line->files.count = 0;
	line->name = NULL;
	line->stage = STAGE_LINK;
	line->query = false;
	if (line->derived.blocks)
		arena_release(&line->derived);

	if (identity->read)
		identity->read(&reading);
	else if (process->role == ROLE_COMPILE ||
	         process->role == ROLE_PREPROCESS ||
	         process->role == ROLE_ASSEMBLE)
		read_translator(&reading);
	else
		read_stranger(&reading);
}

void command_line_read(struct command_line *line, const struct process *process)
{
	struct identity identity = identify(&line->programs, process);

	command_line_read_as(line, process, &identity);
}

size_t command_line_count(const struct command_line *line, enum file_use use)
{
	size_t count = 0;

	FOR_EACH (file, &line->files)
		count += file->use == use;
	return count;
}

const char *command_line_first(const struct command_line *line,
                               enum file_use use)
{
	FOR_EACH (file, &line->files) {
		if (file->use == use)
			return file->path;
	}
	return NULL;
}

void command_line_release(struct command_line *line)
{
	VECTOR_RELEASE(&line->files);
	arena_release(&line->derived);
	programs_release(&line->programs);
}
