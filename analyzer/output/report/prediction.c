#include "output/report/prediction.h"

#include "analysis/totals/memory_use.h"
#include "base/buffer.h"
#include "io/json_writer.h"
#include "output/text/numbers.h"
#include "output/text/table.h"

struct sentences {
	VECTOR(const char *) list;
	struct pool text;
};

#define SAY(sentences, ...)                                                    \
	VECTOR_PUSH(&(sentences)->list,                                        \
	            pool_format(&(sentences)->text, __VA_ARGS__))

static void say_dependencies(struct sentences *said,
                             const struct step_graph *graph)
{
	SAY(said,
	    "The steps (%s) need each other only as their file names, scripts "
	    "and waits showed, and start in the order that the trace suggests.",
	    human_count((int64_t)graph->steps).text);
	if (graph->slots.count == 0)
		SAY(said, "No build tool ran them, so the number of jobs "
		          "changes nothing.");
	if (graph->unexplained > 0)
		SAY(said,
		    "Jobs that name no input and had no free job slot (%s) "
		    "need nothing. A trace with more jobs would show what they "
		    "wait for.",
		    human_count((int64_t)graph->unexplained).text);
	if (graph->crates && recorded_jobs(graph) == 1)
		SAY(said, "A Rust library generates code in idle job slots "
		          "too, as far as the sizes of its objects allow.");
	if (graph->guessed_metadata > 0)
		SAY(said,
		    "Crates whose metadata files are gone (%s) wrote them "
		    "after the usual share of their time.",
		    human_count((int64_t)graph->guessed_metadata).text);
}

static void say_times(struct sentences *said, const struct what_if *what_if)
{
	int cores = what_if->conditions.cores;

	SAY(said, "Each step takes as long as it did%s.",
	    what_if->workload->crowded
	            ? ", less the time that it queued for a core"
	            : "");
	for (enum role role = 0; role < ROLE_COUNT; role++) {
		if (what_if->speedups[role] != 1)
			SAY(said,
			    "Processes with the role %s run %g times as fast, "
			    "in the same memory%s.",
			    role_name(role), what_if->speedups[role],
			    what_if->workload->has_role[role]
			            ? ""
			            : ", but the build has none");
	}
	if (cores > 0)
		SAY(said,
		    "Steps share %d core%s and nothing else: computing slows "
		    "when they want more, sleeping does not, and disks and "
		    "memory keep up.",
		    cores, cores == 1 ? "" : "s");
	else
		SAY(said, "There is a core for every job, and disks and memory "
		          "keep up.");
}

static struct sentences assumptions_of(const struct what_if *what_if)
{
	const struct run *run = what_if->run;
	struct sentences said = { 0 };

	say_dependencies(&said, what_if->workload->graph);
	say_times(&said, what_if);
	if (known(what_if->prediction.peak_bytes))
		SAY(&said, "Each step holds the anonymous memory that %s.",
		    run->samples.count ? "it did"
		                       : "is estimated from its events, as the "
		                         "run has no samples");
	if (run->unfinished || run->signal || run->exit_code > 0)
		SAY(&said, "The recorded build did not succeed, and steps that "
		           "it never reached are left out.");
	return said;
}

static void sentences_release(struct sentences *sentences)
{
	VECTOR_RELEASE(&sentences->list);
	pool_release(&sentences->text);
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
	memory_use_release(&memory);
}

static void print_verdict(const struct screen *screen,
                          const struct what_if *what_if)
{
	const struct prediction *prediction = &what_if->prediction;
	int64_t recorded_ns = what_if->run->wall_ns;
	struct buffer line = { 0 };

	if (known(what_if->memory_bytes))
		buffer_format(&line,
		              prediction->lacks_memory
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
	if (prediction->widest < prediction->jobs ||
	    (known(what_if->memory_bytes) && !prediction->lacks_memory &&
	     what_if->conditions.jobs == 0))
		buffer_format(&line, " It has no use for more than -j%u.",
		              prediction->widest);
	screen_paragraph(screen, STYLE_STRONG, "%s", buffer_text(&line));
	buffer_release(&line);
}

void print_prediction(const struct screen *screen,
                      const struct what_if *what_if)
{
	struct sentences assumptions = assumptions_of(what_if);

	print_verdict(screen, what_if);
	screen_newline(screen);
	print_values(screen, what_if);
	screen_newline(screen);
	screen_line(screen, STYLE_STRONG, "This assumes:");
	FOR_EACH (sentence, &assumptions.list)
		screen_item(screen, *sentence);
	sentences_release(&assumptions);
}

void write_prediction_json(FILE *out, const struct what_if *what_if)
{
	struct sentences assumptions = assumptions_of(what_if);
	struct json_writer json = { .out = out };

	VECTOR_PUSH(&assumptions.list, NULL);
	json_begin_object(&json, NULL);
	json_integer(&json, "jobs", what_if->prediction.jobs);
	json_integer(&json, "wall_ns", what_if->prediction.wall_ns);
	json_integer(&json, "peak_bytes", what_if->prediction.peak_bytes);
	json_strings(&json, "assumptions", assumptions.list.items);
	json_end_object(&json);
	sentences_release(&assumptions);
}
