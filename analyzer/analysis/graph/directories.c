#include "analysis/graph/directories.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "model/classify/command_line.h"
#include "model/classify/temporary.h"
#include "model/walk.h"

struct directory_finder {
	const struct run *run;
	struct command_line line;
	struct buffer path;
};

/* Sets `finder->path` to the first such file that a tool of the step names. */
static bool find_file(struct directory_finder *finder, const struct node *step,
                      enum file_use use)
{
	const struct process *head = run_process(finder->run, step->main_line);

	for (const struct process *process = head; process;
	     process = walk_below(finder->run, head, process)) {
		if (process->forked || !(is_toolchain_role(process->role) ||
		                         process->role == ROLE_DRIVER))
			continue;
		command_line_read(&finder->line, process);

		const char *file = command_line_first(&finder->line, use);
		if (file && !is_temporary(file)) {
			path_resolve(&finder->path, process->cwd, file);
			return true;
		}
	}
	return false;
}

static bool find_target(struct directory_finder *finder,
                        const struct node *step)
{
	const struct target *target =
		step->target == NONE
			? NULL
			: &finder->run->targets.items[step->target];

	if (!target || !target->dir || target->phony)
		return false;
	path_resolve(&finder->path, target->dir, target->name);
	return true;
}

/* Valid until the next call. */
static const char *directory_of(struct directory_finder *finder,
                                const struct node *step)
{
	struct buffer *path = &finder->path;
	const char *top = finder->run->cwd;

	if (find_file(finder, step, FILE_SOURCE) || find_target(finder, step) ||
	    find_file(finder, step, FILE_OUTPUT)) {
		size_t length = (size_t)(path_name(buffer_text(path)) -
		                         buffer_text(path));

		buffer_truncate(path, length - (length > 1));
	} else {
		path_resolve(path, NULL,
		             step_command(finder->run, step)->cwd ?: "");
	}
	if (path->size == 0 || text_equal(path->data, top))
		return ".";
	return path_below(path->data, top) ?: path->data;
}

static int by_wall_time(const void *left, const void *right)
{
	const struct directory *a = left, *b = right;

	return COMPARE(b->wall_ns, a->wall_ns) ?: strcmp(a->path, b->path);
}

struct directories directories_of(const struct run *run,
                                  const struct step_graph *graph,
                                  const struct critical_path *path)
{
	struct directories all = { 0 };
	struct directory_finder finder = { .run = run };
	uint32_t *row_of = ALLOCATE(uint32_t, graph->nodes.count);
	struct map rows = { 0 };

	for (uint32_t i = 0; i < graph->nodes.count; i++) {
		const struct node *node = &graph->nodes.items[i];
		if (node->kind != NODE_STEP)
			continue;

		const char *name =
			pool_intern(&all.paths, directory_of(&finder, node));
		row_of[i] = map_get_or_put(&rows, (uintptr_t)name,
		                           (uint32_t)all.list.count);
		if (row_of[i] == all.list.count)
			VECTOR_PUSH(
				&all.list,
				(struct directory){ name, .cpu_ns = UNKNOWN });

		struct directory *row = &all.list.items[row_of[i]];
		row->steps++;
		row->wall_ns = measure_add(row->wall_ns, node_wall_ns(node));
	}
	FOR_EACH (process, &run->processes) {
		uint32_t node = graph->node_of[process_id(run, process)];
		if (graph->nodes.items[node].kind != NODE_STEP)
			continue;

		struct directory *row = &all.list.items[row_of[node]];
		row->cpu_ns = measure_add(row->cpu_ns, process->cpu_ns);
	}
	FOR_EACH (step, &path->steps) {
		struct directory *row = &all.list.items[row_of[step->node]];

		row->critical_ns = measure_add(row->critical_ns, step->wall_ns);
	}
	VECTOR_SORT(&all.list, by_wall_time);

	free(row_of);
	map_release(&rows);
	command_line_release(&finder.line);
	buffer_release(&finder.path);
	return all;
}

void directories_release(struct directories *directories)
{
	VECTOR_RELEASE(&directories->list);
	pool_release(&directories->paths);
}
