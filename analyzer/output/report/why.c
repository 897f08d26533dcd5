#include "output/report/why.h"

#include "analysis/rebuilds/touch_costs.h"
#include "base/buffer.h"
#include "base/numbers.h"
#include "base/path.h"
#include "base/text.h"
#include "output/text/table.h"

enum {
	CHAINS_SHOWN = 3,
};

static const char *const reasons[] = {
	[REBUILD_CHANGED] = "changed",
	[REBUILD_REWRITTEN] = "rewritten with the same bytes",
	[REBUILD_MISSING] = "missing",
	[REBUILD_FORCED] = "forced: nothing it read changed",
};

static const char *file_name(const struct analysis *analysis, uint32_t file)
{
	const char *path = analysis->observed.files.items[file].path;

	return path_below(path, analysis->run->cwd) ?: path;
}

static void print_causes(const struct screen *screen,
                         const struct analysis *analysis,
                         const struct rebuilds *rebuilds, size_t top)
{
	bool happened = rebuilds == &analysis->rebuilds;
	const struct column columns[] = {
		{ happened ? "cause" : "file", COLUMN_NAME },
		{ "why", COLUMN_TEXT },
		{ "steps", COLUMN_NUMBER },
		{ "cpu", COLUMN_NUMBER },
		{ "", COLUMN_BAR },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));

	for (size_t i = 0; i < MIN(top, rebuilds->causes.count); i++) {
		const struct rebuild_cause *cause = &rebuilds->causes.items[i];

		table_cell(table, file_name(analysis, cause->file));
		table_cell(table, happened ? reasons[cause->reason] : NULL);
		table_cell(table, human_count((int64_t)cause->steps).text);
		table_cell(table, human_time(cause->cpu_ns).text);
		table_bar(table, cause->cpu_ns,
		          rebuilds->causes.items[0].cpu_ns);
	}
	table_finish(table, screen);
	print_left_out(screen, rebuilds->causes.count, top);
}

static void print_chain(const struct screen *screen,
                        const struct analysis *analysis, uint32_t last)
{
	const struct rebuilt_step *steps = analysis->rebuilds.steps;
	const struct rebuild_cause *cause =
		&analysis->rebuilds.causes.items[steps[last].cause];
	VECTOR(uint32_t) outputs = { 0 };
	struct buffer line = { 0 };

	for (uint32_t step = last; step != NONE; step = steps[step].previous) {
		if (steps[step].output != cause->file)
			VECTOR_PUSH(&outputs, steps[step].output);
	}
	buffer_format(&line, "%s (%s)", file_name(analysis, cause->file),
	              rebuild_reason_name(cause->reason));
	while (outputs.count > 0)
		buffer_format(
			&line, " > %s",
			file_name(analysis, outputs.items[--outputs.count]));
	screen_paragraph(screen, STYLE_PLAIN, "%s", buffer_text(&line));
	buffer_release(&line);
	VECTOR_RELEASE(&outputs);
}

static bool ran_only_build_tools(const struct run *run)
{
	FOR_EACH (process, &run->processes) {
		if (process->role != ROLE_BUILD && process->role != ROLE_SHELL)
			return false;
	}
	return run->processes.count > 0;
}

/* Without files, a shell may have written anything. */
static bool did_nothing(const struct analysis *analysis)
{
	if (analysis->rebuilds.steps)
		return analysis->rebuilds.explained +
		               analysis->rebuilds.unexplained ==
		       0;
	FOR_EACH (node, &analysis->graph.nodes) {
		if (node->kind == NODE_STEP &&
		    !scheduler_of(step_command(analysis->run, node)))
			return false;
	}
	return ran_only_build_tools(analysis->run);
}

/* Returns false if there is more to say. */
static bool print_no_causes(const struct screen *screen,
                            const struct analysis *analysis)
{
	struct buffer steps = { 0 };

	if (did_nothing(analysis)) {
		screen_paragraph(screen, STYLE_PLAIN, "Nothing was rebuilt.");
		return true;
	}
	if (analysis->rebuilds.steps)
		return false;
	add_counted(&steps, (int64_t)analysis->graph.steps, "step", "s");
	screen_paragraph(screen, STYLE_PLAIN,
	                 "This trace shows that %s ran, but not why: that "
	                 "takes the files that each step "
	                 "read and wrote. Record the build with `phasetrace "
	                 "run --files`.",
	                 buffer_text(&steps));
	buffer_release(&steps);
	return true;
}

static void print_touch_costs(const struct screen *screen,
                              const struct analysis *analysis, size_t top)
{
	struct rebuilds costs =
		touch_costs_of(&analysis->graph, &analysis->observed);

	if (costs.causes.count > 0) {
		screen_newline(screen);
		screen_paragraph(
			screen, STYLE_STRONG,
			"What touching a file would rebuild, of these steps");
		print_causes(screen, analysis, &costs, top);
	}
	rebuilds_release(&costs);
}

void report_why(const struct screen *screen, const struct analysis *analysis,
                size_t top)
{
	const struct rebuilds *rebuilds = &analysis->rebuilds;
	size_t missing = 0, forced = 0, counted = 0, chains = 0;
	struct buffer steps = { 0 };

	if (print_no_causes(screen, analysis))
		return;
	FOR_EACH (cause, &rebuilds->causes) {
		missing += cause->reason == REBUILD_MISSING;
		forced += cause->reason == REBUILD_FORCED;
		counted += cause->steps;
	}

	add_counted(&steps, (int64_t)rebuilds->explained, "step", "s");
	if (missing > 1 && missing == rebuilds->explained) {
		screen_paragraph(screen, STYLE_PLAIN,
		                 "%s ran because their outputs were missing, "
		                 "as in a full build.",
		                 buffer_text(&steps));
	} else if (rebuilds->explained > 0) {
		screen_paragraph(screen, STYLE_STRONG, "Why %s ran",
		                 buffer_text(&steps));
		print_causes(screen, analysis, rebuilds, top);
	}
	if (counted > rebuilds->explained)
		screen_paragraph(screen, STYLE_FAINT,
		                 "A step with several causes counts for each.");
	if (rebuilds->unexplained > 0) {
		buffer_truncate(&steps, 0);
		add_counted(&steps, (int64_t)rebuilds->unexplained, "step",
		            "s");
		screen_paragraph(screen, STYLE_WARNING,
		                 "No cause is known for %s: a static or killed "
		                 "program does not record its files.",
		                 buffer_text(&steps));
	}
	buffer_release(&steps);

	FOR_EACH (cause, &rebuilds->causes) {
		if (cause->steps < 2 || cause->last_step == NONE ||
		    chains == CHAINS_SHOWN)
			continue;
		if (chains++ == 0)
			screen_newline(screen);
		print_chain(screen, analysis, cause->last_step);
	}
	if (chains > 0)
		screen_paragraph(
			screen, STYLE_FAINT,
			"--chain FILE shows the chain to any other output.");
	if (missing + forced > 1 &&
	    2 * (missing + forced) >= rebuilds->explained)
		print_touch_costs(screen, analysis, top);
}

static bool has_tail(const char *path, const char *tail)
{
	return text_ends(path, tail) &&
	       (strlen(path) == strlen(tail) ||
	        path[strlen(path) - strlen(tail) - 1] == '/');
}

void report_chains(const struct screen *screen, const struct analysis *analysis,
                   const char *name)
{
	bool found = false;

	if (print_no_causes(screen, analysis))
		return;
	FOR_EACH (file, &analysis->observed.files) {
		if (file->writer != NONE &&
		    has_tail(file->path, text_after(name, "./") ?: name) &&
		    analysis->rebuilds.steps[file->writer].cause != NONE) {
			print_chain(screen, analysis, file->writer);
			found = true;
		}
	}
	if (!found)
		screen_paragraph(screen, STYLE_PLAIN,
		                 "No step with a known cause wrote %s.", name);
}

static void write_causes(struct json_writer *json,
                         const struct analysis *analysis,
                         const struct rebuilds *rebuilds)
{
	bool happened = rebuilds == &analysis->rebuilds;
	const char *key = happened ? "rebuilds" : "touch_costs";

	if (!analysis->rebuilds.steps && !did_nothing(analysis)) {
		json_string(json, key, NULL);
		return;
	}
	json_begin_array(json, key);
	FOR_EACH (cause, &rebuilds->causes) {
		json_begin_object(json, NULL);
		json_string(json, happened ? "cause" : "path",
		            analysis->observed.files.items[cause->file].path);
		if (happened)
			json_string(json, "reason",
			            rebuild_reason_name(cause->reason));
		json_integer(json, "steps", (int64_t)cause->steps);
		json_integer(json, "cpu_ns", cause->cpu_ns);
		json_end_object(json);
	}
	json_end_array(json);
}

void write_why(struct json_writer *json, const struct analysis *analysis)
{
	struct rebuilds costs =
		touch_costs_of(&analysis->graph, &analysis->observed);

	write_causes(json, analysis, &analysis->rebuilds);
	write_causes(json, analysis, &costs);
	rebuilds_release(&costs);
}
