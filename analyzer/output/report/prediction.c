#include "output/report/prediction.h"

#include "analysis/totals/memory_use.h"
#include "base/buffer.h"
#include "base/numbers.h"
#include "io/json_writer.h"
#include "output/text/table.h"

struct assumptions {
	VECTOR(const char *) list;
	struct pool text;
};

#define ASSUME(assumptions, ...)                                               \
	VECTOR_PUSH(&(assumptions)->list,                                      \
	            pool_format(&(assumptions)->text, __VA_ARGS__))

static void assume_dependencies(struct assumptions *assumptions,
                                const struct step_graph *graph)
{
	ASSUME(assumptions,
	       "Dependencies between the steps (%s in all) are %s. Ready steps "
	       "start in the order that the trace suggests.",
	       human_count((int64_t)graph->steps).text,
	       !graph_is_exact(graph)
	               ? "inferred from file names, scripts and waits where no "
	                 "build tool declared them"
	       : graph->slots.count > 0 ? "those that the build tool declared"
	                                : "the order in which they ran");
	if (graph->slots.count == 0)
		ASSUME(assumptions, "No build tool ran the steps, so the "
		                    "number of jobs changes nothing.");
	if (graph->unknown_dependencies > 0)
		ASSUME(assumptions,
		       "%s %s unknown dependencies, so the real time may be "
		       "longer. A trace with more jobs may show them.",
		       human_count((int64_t)graph->unknown_dependencies).text,
		       graph->unknown_dependencies == 1 ? "step has"
		                                        : "steps have");
	if (graph->crates && recorded_jobs(graph) == 1)
		ASSUME(assumptions,
		       "A Rust library uses idle job slots to generate code in "
		       "parallel, as far as the sizes of its objects allow.");
	if (graph->guessed_metadata > 0)
		ASSUME(assumptions,
		       "Where a crate's metadata file is gone (%s in all), it "
		       "was written after a typical share of the crate's time.",
		       human_count((int64_t)graph->guessed_metadata).text);
}

static void assume_times(struct assumptions *assumptions,
                         const struct what_if *what_if)
{
	double cores = what_if->conditions.cores;

	ASSUME(assumptions, "Each step takes as long as it did%s.",
	       what_if->workload->had_contention
	               ? ", minus the time that it waited for a core"
	               : "");
	if (what_if->workload->had_stops)
		ASSUME(assumptions, "No step is stopped by a signal.");
	for (enum role role = 0; role < ROLE_COUNT; role++) {
		if (what_if->speedups[role] != 1)
			ASSUME(assumptions,
			       "Processes with the role %s run %g times as "
			       "fast, "
			       "in the same memory%s.",
			       role_name(role), what_if->speedups[role],
			       what_if->workload->has_role[role]
			               ? ""
			               : ", but the build has none");
	}
	if (what_if->workload->hidden_lto_links > 0)
		ASSUME(assumptions,
		       "Where the linker does LTO itself (%s in all), that "
		       "time cannot be told from linking, and counts as "
		       "linking. A faster linker does not speed up LTO%s.",
		       human_count((int64_t)what_if->workload->hidden_lto_links)
		               .text,
		       what_if->run->seeks_phases
		               ? ""
		               : "; a run with --phases can split it off");
	if (cores > 0)
		ASSUME(assumptions,
		       "The steps have %g core%s to themselves. When they need "
		       "more, computing slows down but sleeping does not. "
		       "Disks and memory are never a bottleneck.",
		       cores, cores == 1 ? "" : "s");
	else
		ASSUME(assumptions, "There is a core for every job. Disks and "
		                    "memory are never a bottleneck.");
}

static struct assumptions assumptions_of(const struct what_if *what_if)
{
	const struct run *run = what_if->run;
	struct assumptions assumptions = { 0 };

	assume_dependencies(&assumptions, what_if->workload->graph);
	assume_times(&assumptions, what_if);
	if (known(what_if->prediction.peak_bytes))
		ASSUME(&assumptions, "Each step uses %s.",
		       run->samples.count ? "as much memory as it did, not "
		                            "counting mapped files"
		                          : "an estimated amount of memory, "
		                            "because the run has no samples");
	if (known(what_if->prediction.peak_bytes) && cut_short_by_kill(run))
		ASSUME(&assumptions,
		       "A killed step needs no more time or memory "
		       "than it had used. Both are lower bounds.");
	if (run->unfinished || run->signal || run->exit_code > 0)
		ASSUME(&assumptions,
		       "The recorded build did not succeed, and steps that "
		       "it never reached are left out.");
	return assumptions;
}

static void assumptions_release(struct assumptions *assumptions)
{
	VECTOR_RELEASE(&assumptions->list);
	pool_release(&assumptions->text);
}

static void add_row(struct table *table, const char *title,
                    struct prediction row)
{
	table_cell(table, title);
	table_cell(table, row.jobs == NONE
	                          ? "any"
	                          : human_count(MAX(row.jobs, 1)).text);
	table_cell(table, human_time(row.wall_ns).text);
	table_cell(table, human_size(row.peak_bytes).text);
}

static void print_values(const struct screen *screen,
                         const struct what_if *what_if)
{
	static const struct column columns[] = {
		{ "", COLUMN_TEXT },
		{ "jobs", COLUMN_NUMBER },
		{ "wall", COLUMN_NUMBER },
		{ "peak memory", COLUMN_NUMBER },
	};
	struct table *table = table_new(columns, COUNT_OF(columns));
	struct memory_use memory = memory_use_of(what_if->run);

	add_row(table, "recorded",
	        (struct prediction){
			.jobs = recorded_jobs(what_if->workload->graph),
			.wall_ns = what_if->run->wall_ns,
			.peak_bytes = memory.peak_bytes });
	add_row(table, "predicted", what_if->prediction);
	table_finish(table, screen);
	VECTOR_RELEASE(&memory.holders.list);
}

static void print_headline(const struct screen *screen,
                           const struct what_if *what_if)
{
	const struct prediction *prediction = &what_if->prediction;
	int64_t recorded_ns = what_if->run->wall_ns;
	struct buffer line = { 0 };

	if (known(what_if->memory_bytes))
		buffer_format(&line,
		              prediction->memory_limited
		                      ? "-j%u is the most that fits %s. "
		                      : "-j%u fits %s. ",
		              prediction->jobs,
		              human_size(what_if->memory_bytes).text);
	buffer_format(&line, "The build would take %s",
	              human_time(prediction->wall_ns).text);
	if (recorded_ns > 0)
		buffer_format(
			&line, ", %s of the recorded time",
			human_share(prediction->wall_ns, recorded_ns).text);
	buffer_add_char(&line, '.');
	if (prediction->most_running < prediction->jobs ||
	    (known(what_if->memory_bytes) && !prediction->memory_limited &&
	     what_if->conditions.jobs == 0))
		buffer_format(&line, " It has no use for more than -j%u.",
		              prediction->most_running);
	screen_paragraph(screen, STYLE_STRONG, "%s", buffer_text(&line));
	buffer_release(&line);
}

void print_prediction(const struct screen *screen,
                      const struct what_if *what_if)
{
	struct assumptions assumptions = assumptions_of(what_if);

	print_headline(screen, what_if);
	screen_newline(screen);
	print_values(screen, what_if);
	screen_newline(screen);
	screen_line(screen, STYLE_STRONG, "This assumes:");
	FOR_EACH (sentence, &assumptions.list)
		screen_item(screen, *sentence);
	assumptions_release(&assumptions);
}

void write_prediction_json(FILE *out, const struct what_if *what_if)
{
	struct assumptions assumptions = assumptions_of(what_if);
	struct json_writer json = { .out = out };

	VECTOR_PUSH(&assumptions.list, NULL);
	json_begin_object(&json, NULL);
	json_integer(&json, "jobs", what_if->prediction.jobs);
	json_integer(&json, "wall_ns", what_if->prediction.wall_ns);
	json_integer(&json, "peak_bytes", what_if->prediction.peak_bytes);
	json_strings(&json, "assumptions", assumptions.list.items);
	json_end_object(&json);
	assumptions_release(&assumptions);
}
