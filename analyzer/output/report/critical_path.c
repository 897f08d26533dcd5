/* The critical path: its longest steps in a line, and all in a table. */

#include "base/buffer.h"
#include "base/escape.h"
#include "base/heap.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/text.h"
#include "output/report/sections.h"
#include "output/text/distinct.h"
#include "output/text/table.h"

enum {
	FEWEST_STEPS_IN_A_LINE = 2,
	MOST_STEPS_IN_A_LINE = 6,
	MIN_NAME_COLUMNS = 10,
	LEGIBLE_NAME_COLUMNS = 24,
};

/* Marks the `count` longest steps. The caller frees the marks. */
static bool *mark_longest(const struct critical_path *path, size_t count,
                          int64_t least_ns)
{
	bool *marks = ALLOCATE(bool, path->steps.count);
	struct heap longest = { 0 };

	for (uint32_t i = 0; i < path->steps.count; i++) {
		if (path->steps.items[i].wall_ns >= least_ns)
			top_push(&longest, count, path->steps.items[i].wall_ns,
			         i);
	}
	top_sort(&longest);
	FOR_EACH (step, &longest)
		marks[step->index] = true;
	VECTOR_RELEASE(&longest);
	return marks;
}

/* Adds at most `count` steps. Returns false if none is worth naming. */
static bool add_chain(struct buffer *line, const struct critical_path *path,
                      size_t count, int name_columns)
{
	bool *shown = mark_longest(
		path, count,
		path->steps.count > count ? path->wall_ns / 100 : 0);
	const char *names[MOST_STEPS_IN_A_LINE];
	size_t named = 0;

	for (size_t i = 0; i < path->steps.count; i++) {
		if (shown[i] && named < COUNT_OF(names))
			names[named++] = path->steps.items[i].unit;
	}
	free(shown);
	for (size_t i = 0; i < named; i++) {
		if (i > 0 && text_equal(names[i], names[i - 1]))
			continue;
		buffer_add_text(line, i > 0 ? " > " : "");
		add_distinct(line, names[i], name_columns, names, named);
	}
	if (named < path->steps.count) {
		buffer_add_text(line, ", and ");
		add_counted(line, (int64_t)(path->steps.count - named),
		            "shorter step", "s");
	}
	return named > 0;
}

/*
 * To fit the line, first drop steps until three remain, and then shorten the
 * names. If that makes them illegible, drop one more step.
 */
static void add_fitting_chain(struct buffer *line, const struct screen *screen,
                              const struct critical_path *path)
{
	size_t heading = line->size,
	       count = MIN(path->steps.count, MOST_STEPS_IN_A_LINE);

	for (int columns = screen->columns;
	     add_chain(line, path, count, columns);) {
		if (escaped_width(buffer_text(line)) <= screen->columns)
			return;
		bool cramped = columns <= LEGIBLE_NAME_COLUMNS;
		if (count > FEWEST_STEPS_IN_A_LINE + (cramped ? 0U : 1U))
			count--;
		else if (columns > MIN_NAME_COLUMNS)
			columns =
				MIN(columns, escaped_width(buffer_text(line))) *
				3 / 4;
		else
			return;
		buffer_truncate(line, heading);
	}
	buffer_truncate(line, heading);
	buffer_format(line, "%s steps, each under 1%% of it",
	              human_count((int64_t)path->steps.count).text);
}

static const char *at_least(const struct analysis *analysis)
{
	return graph_is_exact(&analysis->graph) ? "" : "at least ";
}

static void print_unknown_dependencies(const struct screen *screen,
                                       const struct step_graph *graph)
{
	size_t count = graph->unknown_dependencies;

	if (count > 0)
		screen_line(screen, STYLE_FAINT,
		            "  %s %s unknown dependencies, which the path only "
		            "guesses.",
		            human_count((int64_t)count).text,
		            count == 1 ? "step has" : "steps have");
}

void print_path(const struct screen *screen, const struct analysis *analysis,
                int lines)
{
	const struct critical_path *path = &analysis->path;
	struct buffer line = { 0 };

	if (analysis->graph.steps < 2 || path->steps.count == 0)
		return;

	buffer_format(&line, "Critical path %s%s: ", at_least(analysis),
	              human_time(path->wall_ns).text);
	add_fitting_chain(&line, screen, path);
	screen_line(screen, STYLE_PLAIN, "%s", buffer_text(&line));
	buffer_release(&line);
	if (lines > 1)
		print_unknown_dependencies(screen, &analysis->graph);
}

static void add_row(struct table *table, const struct run *run,
                    const struct critical_path *path,
                    const struct path_step *step)
{
	static const char *const reasons[] = {
		[REASON_ORDER] = "order",       [REASON_FILE] = "file",
		[REASON_METADATA] = "metadata", [REASON_OBSERVED] = "observed",
		[REASON_ASSUMED] = "assumed",   [REASON_DECLARED] = "declared",
	};
	const struct process *process = run_process(run, step->process);

	table_cell(table, step->unit);
	table_cell(table, role_name(step->role));
	table_cell(table, human_time(step->start_ns).text);
	table_cell(table, human_estimate(step->wall_ns,
	                                 process && process->approximate)
	                          .text);
	table_cell(table, human_share(step->wall_ns, path->wall_ns).text);
	table_cell(table, step->queued_ns >= MILLISECOND
	                          ? human_time(step->queued_ns).text
	                          : NULL);
	table_cell(table,
	           step == path->steps.items ? NULL : reasons[step->reason]);
	table_bar(table, step->wall_ns, path->wall_ns);
}

static void print_rest(const struct screen *screen, const struct run *run,
                       const struct critical_path *path)
{
	int64_t launching_ns = path->wall_ns;

	FOR_EACH (step, &path->steps)
		launching_ns -= step->wall_ns;
	if (launching_ns > path->wall_ns / 100)
		screen_paragraph(screen, STYLE_PLAIN,
		                 "The tools that launch these steps took %s of "
		                 "the path.",
		                 human_time(launching_ns).text);
	if (path->queued_ns > run->wall_ns / 100 &&
	    path->queued_ns >= MILLISECOND)
		screen_paragraph(
			screen, STYLE_PLAIN,
			"Its steps waited %s for a job slot, which more "
			"jobs could save.",
			human_time(path->queued_ns).text);
}

void report_critical_path(const struct screen *screen,
                          const struct analysis *analysis, size_t top)
{
	const struct run *run = analysis->run;
	static const struct column columns[] = {
		{ "step", COLUMN_NAME },       { "role", COLUMN_TEXT },
		{ "start", COLUMN_NUMBER },    { "time", COLUMN_NUMBER },
		{ "share", COLUMN_NUMBER },    { "slot wait", COLUMN_NUMBER },
		{ "follows by", COLUMN_TEXT }, { "", COLUMN_BAR },
	};
	const struct critical_path *path = &analysis->path;

	if (path->steps.count == 0) {
		screen_paragraph(screen, STYLE_PLAIN,
		                 "There is no critical path: %s.",
		                 analysis->run->unrelated
		                         ? "these traces are of separate "
		                           "builds, so give one at a time"
		                         : "no process is on record");
		return;
	}
	screen_paragraph(screen, STYLE_STRONG,
	                 "Critical path: %s%s through %s of %s steps",
	                 at_least(analysis), human_time(path->wall_ns).text,
	                 human_count((int64_t)path->steps.count).text,
	                 human_count((int64_t)analysis->graph.steps).text);
	print_unknown_dependencies(screen, &analysis->graph);

	struct table *table = table_new(columns, COUNT_OF(columns));
	bool *shown = mark_longest(path, top, 0);
	for (size_t i = 0; i < path->steps.count; i++) {
		if (shown[i])
			add_row(table, run, path, &path->steps.items[i]);
	}
	free(shown);
	table_finish(table, screen);

	print_left_out(screen, path->steps.count, top);
	print_rest(screen, run, path);
}
