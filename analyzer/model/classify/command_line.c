#include "model/classify/command_line.h"

#include "model/classify/syntax/syntax.h"

/* For a tool that has no parser, but may have a role that the user gave it. */
static parse_function *default_parser(enum role role)
{
	if (role == ROLE_COMPILE || role == ROLE_PREPROCESS ||
	    role == ROLE_ASSEMBLE)
		return parse_translator;
	return role == ROLE_SHELL ? parse_shell : parse_unknown;
}

void command_line_read_as(struct command_line *line,
                          const struct process *process,
                          const struct identity *identity)
{
	struct arg_parser parser = { line, process, NULL, identity->args };
	parse_function *parse =
		identity->parse ?: default_parser(process->role);

	line->files.count = 0;
	line->name = line->package = NULL;
	line->stage = STAGE_LINK;
	line->query = line->lists_all_files = false;
	if (line->strings.blocks)
		arena_release(&line->strings);
	parse(&parser);
}

void command_line_guess(struct command_line *line,
                        const struct process *process)
{
	command_line_read_as(line, process,
	                     &(struct identity){ .parse = parse_unknown });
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
	arena_release(&line->strings);
	buffer_release(&line->scratch);
	programs_release(&line->programs);
}
