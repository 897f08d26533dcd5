/* `report --json`. Its keys are a released interface. */

#include "analysis/totals/phase_totals.h"
#include "base/text.h"
#include "io/json_writer.h"
#include "output/report/code.h"
#include "output/report/report.h"
#include "output/report/why.h"

#include <math.h>

static void write_values(struct json_writer *json,
                         const struct analysis *analysis)
{
	json_integer(json, "schema", 1);
	json_integer(json, "runs", (int64_t)analysis->runs);
	json_integer(json, "wall_ns", analysis->run->wall_ns);
	json_integer(json, "cpu_ns", analysis->cpu_ns);
	json_integer(json, "linker_wait_ns", analysis->links.linker_wait_ns);
	json_integer(json, "linking_ns", analysis->links.linking_ns);
	json_integer(json, "assembler_wait_ns",
	             analysis->links.assembler_wait_ns);
	json_integer(json, "gc_ns", analysis->gc_ns);
}

static void write_totals(struct json_writer *json,
                         const struct analysis *analysis,
                         enum grouping grouping, const char *list,
                         const char *name)
{
	struct totals totals =
		totals_by(analysis->run, &analysis->times, grouping);

	json_begin_array(json, list);
	FOR_EACH (total, &totals.list) {
		json_begin_object(json, NULL);
		json_string(json, name, total->name);
		json_integer(json, "count", total->count);
		json_integer(json, "wall_ns", total->wall_ns);
		json_integer(json, "self_ns", total->self_ns);
		json_integer(json, "weighted_ns", total->weighted_ns);
		json_integer(json, "alone_ns", total->alone_ns);
		json_integer(json, "cpu_ns", total->cpu_ns);
		json_integer(json, "max_rss_bytes", total->max_rss_bytes);
		json_end_object(json);
	}
	json_end_array(json);
	VECTOR_RELEASE(&totals.list);
}

static void write_links(struct json_writer *json,
                        const struct analysis *analysis)
{
	json_begin_array(json, "links");
	FOR_EACH (link, &analysis->links.list) {
		const struct process *waiter =
			run_process(analysis->run, link->waiter);

		json_begin_object(json, NULL);
		json_id(json, "process", link->process);
		json_string(json, "output", link->output);
		json_string(json, "linker",
		            run_process(analysis->run, link->linker)->tool);
		json_string(json, "waiter", waiter ? waiter->tool : NULL);
		json_integer(json, "wait_ns", link->wait_ns);
		json_integer(json, "linker_ns", link->linker_ns);
		json_integer(json, "lto_ns", link->lto_ns);
		json_integer(json, "waiter_rss_bytes", link->waiter_rss_bytes);
		json_integer(json, "output_bytes", link->output_bytes);
		json_integer(json, "debug_bytes", link->debug_bytes);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_phases(struct json_writer *json, const struct run *run)
{
	struct phase_totals totals = phase_totals_by_name(run);

	json_begin_array(json, "phases");
	FOR_EACH (total, &totals.rows) {
		json_begin_object(json, NULL);
		json_string(json, "name", total->name);
		json_integer(json, "count", total->count);
		json_integer(json, "total_ns", total->total_ns);
		json_integer(json, "self_ns", total->self_ns);
		json_integer(json, "gc_ns", total->gc_ns);
		json_integer(json, "cpu_ns", total->cpu_ns);
		json_integer(json, "allocated_bytes", total->allocated_bytes);
		json_end_object(json);
	}
	json_end_array(json);
	VECTOR_RELEASE(&totals.rows);
}

static void write_threads(struct json_writer *json, const struct run *run)
{
	struct thread_totals totals = thread_totals(run);

	json_begin_array(json, "threads");
	FOR_EACH (total, &totals.rows) {
		json_begin_object(json, NULL);
		json_string(json, "name", total->name);
		json_integer(json, "run_ns", total->run_ns);
		json_end_object(json);
	}
	json_end_array(json);
	VECTOR_RELEASE(&totals.rows);
}

static void write_markers(struct json_writer *json, const struct run *run)
{
	json_begin_array(json, "markers");
	FOR_EACH (marker, &run->markers) {
		json_begin_object(json, NULL);
		json_string(json, "pattern", marker->pattern);
		json_string(json, "status", marker_status_name(marker->status));
		json_integer(json, "calls", marker->calls);
		json_string(json, "reason", marker->reason);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_memory(struct json_writer *json, const struct run *run,
                         const struct memory_use *memory)
{
	json_begin_object(json, "memory");
	json_integer(json, "peak_bytes", memory->peak_bytes);
	json_integer(json, "at_ns", memory->at_ns);
	json_boolean(json, "estimated", memory->estimated);
	json_begin_array(json, "holders");
	FOR_EACH (holder, &memory->holders.list) {
		json_begin_object(json, NULL);
		json_id(json, "process", holder->process);
		json_string(json, "unit",
		            run_process(run, holder->process)->unit);
		json_integer(json, "bytes", holder->bytes);
		json_end_object(json);
	}
	json_end_array(json);
	json_end_object(json);
}

static void write_machine(struct json_writer *json,
                          const struct analysis *analysis)
{
	const struct run *run = analysis->run;

	json_begin_object(json, "machine");
	json_real(json, "cores", run->cores > 0 ? run_usable_cores(run) : NAN);
	json_integer(json, "memory_limit_bytes",
	             run->machine.memory_limit_bytes);
	json_integer(json, "oom_kills", run->machine.oom_kills);
	json_integer(json, "cpu_wait_ns", analysis->delays.cpu_wait_ns);
	json_integer(json, "stopped_ns", run->machine.stopped_ns ?: UNKNOWN);
	json_end_object(json);
}

static void write_directories(struct json_writer *json,
                              const struct directories *directories)
{
	json_begin_array(json, "dirs");
	FOR_EACH (row, &directories->list) {
		json_begin_object(json, NULL);
		json_string(json, "dir", row->path);
		json_integer(json, "steps", row->steps);
		json_integer(json, "wall_ns", row->wall_ns);
		json_integer(json, "cpu_ns", row->cpu_ns);
		json_integer(json, "critical_ns", row->critical_ns);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_path(struct json_writer *json,
                       const struct analysis *analysis)
{
	json_boolean(json, "critical_path_exact",
	             graph_is_exact(&analysis->graph));
	json_begin_array(json, "critical_path");
	FOR_EACH (step, &analysis->path.steps) {
		json_begin_object(json, NULL);
		json_id(json, "process", step->process);
		json_string(json, "unit", step->unit);
		json_string(json, "target",
		            node_target_name(
				    analysis->run,
				    &analysis->graph.nodes.items[step->node]));
		json_integer(json, "wall_ns", step->wall_ns);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_failures(struct json_writer *json,
                           const struct analysis *analysis)
{
	json_begin_array(json, "failures");
	FOR_EACH (id, &analysis->failures.list) {
		const struct process *process = run_process(analysis->run, *id);

		json_begin_object(json, NULL);
		json_id(json, "process", *id);
		json_string(json, "unit", process->unit);
		json_integer(json, "exit_code",
		             process->signal ? UNKNOWN : process->exit_code);
		json_integer(json, "signal", process->signal ?: UNKNOWN);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_findings(struct json_writer *json,
                           const struct findings *findings)
{
	json_begin_array(json, "findings");
	for (size_t i = 0; i < findings_shown(findings); i++)
		json_string(json, NULL, findings->list.items[i].evidence);
	json_end_array(json);

	json_begin_array(json, "advice");
	FOR_EACH (finding, &findings->list) {
		json_begin_object(json, NULL);
		json_string(json, "kind", finding->kind);
		json_string(json, "subject", finding->subject);
		json_string(json, "evidence", finding->evidence);
		json_string(json, "fix", finding->fix);
		json_integer(json, "saving_ns", finding->saving_ns);
		json_integer(json, "max_saving_ns", finding->max_saving_ns);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_coverage(struct json_writer *json,
                           const struct analysis *analysis)
{
	const struct coverage *coverage = &analysis->coverage;

	json_begin_object(json, "coverage");
	json_integer(json, "processes", coverage->processes);
	json_integer(json, "opaque", coverage->opaque);
	json_integer(json, "unfinished", coverage->unfinished);
	json_integer(json, "damaged_bytes", analysis->run->damaged_bytes);
	json_real(json, "cpu_seen", coverage_cpu_seen(coverage));
	json_end_object(json);

	json_begin_array(json, "notes");
	FOR_EACH (warning, &analysis->caveats.warnings)
		json_string(json, NULL, *warning);
	json_end_array(json);
}

void report_json(FILE *out, const struct analysis *analysis, const char *by,
                 bool why)
{
	struct json_writer json = { .out = out };

	json_begin_object(&json, NULL);
	write_values(&json, analysis);
	write_totals(&json, analysis, BY_ROLE, "roles", "role");
	write_totals(&json, analysis, BY_TOOL, "tools", "tool");
	if (text_equal(by, "unit"))
		write_totals(&json, analysis, BY_UNIT, "units", "unit");
	if (text_equal(by, "dir"))
		write_directories(&json, &analysis->directories);
	if (text_equal(by, "header"))
		write_headers(&json, analysis);
	if (text_equal(by, "template"))
		write_definitions(&json, analysis, DEFINITION_TEMPLATE);
	if (text_equal(by, "function"))
		write_definitions(&json, analysis, DEFINITION_FUNCTION);
	if (why)
		write_why(&json, analysis);
	write_links(&json, analysis);
	write_phases(&json, analysis->run);
	write_threads(&json, analysis->run);
	write_markers(&json, analysis->run);
	write_memory(&json, analysis->run, &analysis->memory);
	write_machine(&json, analysis);
	write_path(&json, analysis);
	write_failures(&json, analysis);
	write_findings(&json, &analysis->findings);
	write_coverage(&json, analysis);
	json_end_object(&json);
}
