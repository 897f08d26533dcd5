/* The processes, each under the one that started it. */

#include "base/buffer.h"
#include "base/heap.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "model/classify/process_name.h"
#include "model/walk.h"
#include "output/report/phase_views.h"
#include "output/report/report.h"

#define NUMBERS "%7s %8s %8s %8s  %-10s "

enum {
	/* Deeper levels are numbered, or the output would be quadratic. */
	DEEPEST_INDENT = 24,
	NUMBERS_WIDTH = 47,
};

struct tree_view {
	const struct screen *screen;
	const struct run *run;
	const struct times *times;
	uint32_t *depths; /* by process; NONE for one that is left out */
	struct buffer line;
};

/* Leaves out all but the `top` longest processes and their ancestors. */
static void choose(struct tree_view *tree, size_t top)
{
	const struct run *run = tree->run;
	struct heap longest = { 0 };

	if (top >= run->processes.count)
		return;
	FOR_EACH (process, &run->processes) {
		tree->depths[process_id(run, process)] = NONE;
		top_push(&longest, top, process_wall_ns(process),
		         process_id(run, process));
	}
	top_sort(&longest);
	FOR_EACH (chosen, &longest) {
		for (uint32_t id = chosen->index;
		     id != NONE && tree->depths[id];
		     id = run_process(run, id)->parent)
			tree->depths[id] = 0;
	}
	VECTOR_RELEASE(&longest);
}

static void add_indent(struct tree_view *tree, uint32_t depth)
{
	for (uint32_t level = 0; level < MIN(depth, DEEPEST_INDENT); level++)
		buffer_add_text(&tree->line,
		                tree->screen->unicode ? "│ " : "  ");
	if (depth > DEEPEST_INDENT)
		buffer_format(&tree->line, "[%u] ", (unsigned)depth);
}

static void add_remarks(struct buffer *line, const struct process *process)
{
	if (process->in_place)
		buffer_add_text(line, "(exec) ");
	if (process->forked)
		buffer_add_text(line, "(fork) ");
	if (process->opaque)
		buffer_add_text(line, "(opaque) ");
	if (process->unfinished)
		buffer_add_text(line, "(unfinished) ");
	if (process_failed(process))
		buffer_format(
			line, "(%s) ",
			human_ending(process->exit_code, process->signal).text);
}

static void print_stack(struct tree_view *tree, const char *const *frames,
                        uint32_t depth)
{
	for (const char *const *frame = frames; frame && *frame; frame++) {
		buffer_truncate(&tree->line, 0);
		buffer_format(&tree->line, "%*s", NUMBERS_WIDTH, "");
		add_indent(tree, depth + 1);
		screen_line(
			tree->screen, STYLE_FAINT, "%s%s %s", tree->line.data,
			frame == frames ? "started in" : "      from", *frame);
	}
}

static void print_process(struct tree_view *tree, const struct process *process)
{
	uint32_t id = process_id(tree->run, process);
	struct buffer *line = &tree->line;

	buffer_truncate(line, 0);
	buffer_format(
		line, NUMBERS,
		human_estimate(process_wall_ns(process), process->approximate)
			.text,
		human_estimate(tree->times->of[id].self_ns,
	                       process->approximate)
			.text,
		human_time(process->cpu_ns).text,
		human_rss(process->max_rss_bytes, process->rss_is_bound).text,
		role_name(process->role));
	add_indent(tree, tree->depths[id]);
	add_remarks(line, process);
	if (process->forked)
		buffer_add_text(line, process->tool);
	else
		add_process_name(line, tree->run, process);
	screen_line(tree->screen,
	            process_failed(process) && process->role != ROLE_PROBE
	                    ? STYLE_BAD
	                    : STYLE_PLAIN,
	            "%s", line->data);
	if (process->extra)
		print_stack(tree, process->extra->spawn_stack,
		            tree->depths[id]);
}

/* Returns how many it printed. */
static size_t print_below(struct tree_view *tree, const struct process *root)
{
	size_t printed = 0;

	for (const struct process *process = root; process;
	     process = walk_below(tree->run, root, process)) {
		uint32_t *depth = &tree->depths[process_id(tree->run, process)];

		if (*depth == NONE)
			continue;
		if (process != root)
			*depth = tree->depths[process->parent] + 1;
		print_process(tree, process);
		printed++;
	}
	return printed;
}

void report_tree(const struct screen *screen, const struct analysis *analysis,
                 size_t top)
{
	const struct run *run = analysis->run;
	struct tree_view tree = {
		.screen = screen,
		.run = run,
		.times = &analysis->times,
		.depths = ALLOCATE(uint32_t, run->processes.count),
	};
	size_t printed = 0;

	choose(&tree, top);
	if (run->processes.count == 0)
		screen_line(screen, STYLE_PLAIN,
		            "This run has no processes; try --by phase.");
	else
		screen_line(screen, STYLE_FAINT, NUMBERS "PROCESS", "WALL",
		            "SELF", "CPU", "RSS", "ROLE");
	FOR_EACH (process, &run->processes) {
		if (process->parent == NONE)
			printed += print_below(&tree, process);
	}
	print_left_out(screen, run->processes.count, printed);

	buffer_release(&tree.line);
	free(tree.depths);
}
