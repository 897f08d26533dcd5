#include "analysis/code/code.h"
#include "analysis/code/include_graph.h"
#include "analysis/totals/phase_totals.h"
#include "model/nesting.h"
#include "model/short_phases.h"
#include "unit/unit.h"

enum {
	FILES = 12,
	MAX_LINES = 4,
};

/* Files with include guards. File 0 is the source, and 0 means no #include. */
struct made_up_project {
	unsigned includes[FILES][MAX_LINES];
	bool parsed[FILES];
};

/* Returns the time of all the headers parsed. File N takes 2^N ns. */
/* NOLINTNEXTLINE(misc-no-recursion): at most FILES deep. */
static int64_t preprocess(struct made_up_project *project, unsigned file,
                          struct run *run, uint32_t includer)
{
	int64_t total_ns = 0;

	for (unsigned line = 0; line < MAX_LINES; line++) {
		unsigned header = project->includes[file][line];
		if (header == 0)
			continue;

		bool skipped = project->parsed[header];
		uint32_t id = (uint32_t)run->includes.count;
		VECTOR_PUSH(
			&run->includes,
			(struct include){ .path = pool_format(&run->strings,
		                                              "%u", header),
		                          .self_us = skipped ? 0 : 1 << header,
		                          .process = NONE,
		                          .includer = includer,
		                          .line = line + 1,
		                          .skipped = skipped });
		project->parsed[header] = true;
		if (!skipped)
			total_ns += (1 << header) * MICROSECOND +
			            preprocess(project, header, run, id);
	}
	return total_ns;
}

static unsigned file_of(const struct include_node *node)
{
	return node->include ? (unsigned)strtol(node->include->path, NULL, 10)
	                     : 0;
}

static int64_t time_without(struct made_up_project project, unsigned file,
                            unsigned line)
{
	struct run *run = run_new("edited");

	project.includes[file][line - 1] = 0;
	memset(project.parsed, 0, sizeof project.parsed);

	int64_t total_ns = preprocess(&project, 0, run, NONE);
	run_free(run);
	return total_ns;
}

static void a_saving_is_what_removing_the_line_saves(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 2000; round++) {
		struct made_up_project project = { .includes[0][0] = 1 };
		struct run *run = run_new("random");

		for (unsigned i = 1; i < FILES * MAX_LINES; i++)
			project.includes[i / MAX_LINES][i % MAX_LINES] =
				(unsigned)(random_below(&seed, 2) *
			                   random_below(&seed, FILES));

		int64_t total_ns = preprocess(&project, 0, run, NONE);
		struct include_graph graph = include_graph_open(run);
		assert_true(include_graph_next(&graph));
		assert_int_equal(graph.nodes.items[0].total_ns, total_ns);
		for (size_t id = 1; id < graph.nodes.count; id++) {
			const struct include_node *node =
				&graph.nodes.items[id];
			unsigned includer =
				file_of(&graph.nodes.items[node->parent]);

			assert_int_equal(
				node->saving_ns,
				total_ns - time_without(project, includer,
			                                node->include->line));
		}
		assert_false(include_graph_next(&graph));
		include_graph_release(&graph);
		run_free(run);
	}
}

/* Fills the interval with phases that nest, as a compiler's do. */
/* NOLINTNEXTLINE(misc-no-recursion): each level halves the interval. */
static void add_phases(struct run *run, uint64_t *seed, int64_t start_ns,
                       int64_t wall_ns)
{
	static const char *const names[] = { "InstantiateClass",
		                             "InstantiateFunction",
		                             "OptFunction", "Other" };
	const char *subject = pool_format(&run->strings, "t%d<%d>",
	                                  (int)random_below(seed, 3),
	                                  (int)random_below(seed, 3));
	struct phase phase = blank_phase;

	for (int64_t i = 0; i < 2 && wall_ns > MILLISECOND; i++)
		add_phases(run, seed, start_ns + i * wall_ns / 2,
		           wall_ns / (3 + (int64_t)random_below(seed, 4)));
	phase.name = pool_intern(&run->strings,
	                         names[random_below(seed, COUNT_OF(names))]);
	phase.args = run_strings(run, &subject, 1);
	phase.thread = 0;
	phase.start_ns = start_ns;
	phase.wall_ns = wall_ns;
	VECTOR_PUSH(&run->phases, phase);
}

/* Release the result with free(). */
static char *totals_as_text(const struct run *run)
{
	struct code_costs code = code_costs_of(run, NULL);
	struct phase_totals totals = phase_totals_by_name(run);
	struct buffer text = { 0 };

	FOR_EACH (row, &totals.rows)
		buffer_format(&text, "%s %jd %jd %jd\n", row->name,
		              (intmax_t)row->count, (intmax_t)row->total_ns,
		              (intmax_t)row->self_ns);
	for (enum definition_kind kind = 0; kind < DEFINITION_KINDS; kind++) {
		FOR_EACH (group, &code.groups[kind].list)
			buffer_format(&text, "%s %jd %jd %jd\n", group->name,
			              (intmax_t)group->count,
			              (intmax_t)group->total_ns,
			              (intmax_t)group->self_ns);
	}
	buffer_format(&text, "%jd", (intmax_t)phases_overall(run).total_ns);
	VECTOR_RELEASE(&totals.rows);
	code_costs_release(&code);
	return text.data;
}

static void summing_short_phases_changes_no_total(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int round = 0; round < 100; round++) {
		struct run *run = run_new("random");

		run->traced = true;
		VECTOR_PUSH(&run->threads,
		            (struct thread){ NONE, 1, "main", UNKNOWN });
		add_phases(run, &seed, 0, 10 * SECOND);
		phases_nest(run);

		size_t count = run->phases.count;
		char *before = totals_as_text(run);
		phases_sum_short(run, round / 200.0);
		phases_nest(run);

		char *after = totals_as_text(run);
		assert_string_equal(after, before);
		assert_in_range(run->phases.count, 1, count / 2 + 9);
		free(before);
		free(after);
		run_free(run);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_saving_is_what_removing_the_line_saves),
		cmocka_unit_test(summing_short_phases_changes_no_total),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
