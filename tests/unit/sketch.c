#include "unit/sketch.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>

struct run *sketch_start(void)
{
	struct run *run = run_new("sketch");

	run->cwd = pool_intern(&run->strings, "/work");
	run->traced = true;
	run->wall_ns = 0;
	return run;
}

static size_t depth_of(const struct run *run, uint32_t id)
{
	size_t depth = 0;

	while ((id = run->processes.items[id].parent) != NONE)
		depth++;
	return depth;
}

static uint32_t parent_at(const struct run *run, size_t depth)
{
	uint32_t id = (uint32_t)run->processes.count - 1;

	if (depth == 0)
		return NONE;
	while (depth_of(run, id) >= depth)
		id = run->processes.items[id].parent;
	return id;
}

static void read_command(struct run *run, struct process *process, char *rest)
{
	VECTOR(const char *) words = { 0 };

	for (char *word; (word = strsep(&rest, " "));) {
		for (char *at = word; (at = strchr(at, '~'));)
			*at = ' ';
		if (!process->exe && text_ends(word, ":")) {
			process->cwd = pool_intern_bytes(&run->strings, word,
			                                 strlen(word) - 1);
			continue;
		}
		if (!process->exe) {
			const char *file = strsep(&word, "^");

			process->exe = pool_intern(&run->strings, file);
			VECTOR_PUSH(&words, word ?: file);
		} else {
			VECTOR_PUSH(&words, word);
		}
	}
	process->argv = process->args =
		run_strings(run, words.items, words.count);
	VECTOR_RELEASE(&words);
}

struct process *sketch_add(struct run *run, const char *line)
{
	size_t depth = strspn(line, " ");
	char *copy = duplicate(line + depth), *rest = copy;
	struct process process = blank_process;

	process.parent = parent_at(run, depth);
	process.in_place = *rest == '=';
	process.forked = *rest == '+';
	rest += process.in_place || process.forked;
	if (isdigit((unsigned char)*rest)) {
		process.start_ns = strtoll(rest, &rest, 10);
		process.end_ns = strtoll(rest + 1, &rest, 10);
		rest += *rest == ' ';
	}
	process.cwd = depth ? run_process(run, process.parent)->cwd : run->cwd;
	process.exit_code = 0;
	read_command(run, &process, rest);
	free(copy);
	run->wall_ns = MAX(run->wall_ns, process.end_ns);
	return VECTOR_PUSH(&run->processes, process);
}

struct run *sketch_finish(struct run *run, const struct role_rules *rules)
{
	run_link_processes(run);
	classify_run(run, rules);
	return run;
}

struct run *sketch_of(const char *const *lines)
{
	struct run *run = sketch_start();

	for (; *lines; lines++)
		sketch_add(run, *lines);
	return sketch_finish(run, NULL);
}
