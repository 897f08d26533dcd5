#include "output/html/page.h"

#include "analysis/totals/activity.h"
#include "analysis/totals/phase_totals.h"
#include "base/numbers.h"
#include "base/text.h"
#include "model/classify/process_name.h"

#include <math.h>

static void write_run(struct html_page *page)
{
	const struct run *run = page->run;
	struct json_writer *json = &page->json;

	json_begin_object(json, "run");
	page_words(page, "command", run->command);
	page_text(page, "source", run->source ? path_name(run->source) : NULL);
	page_text(page, "host", run->host);
	json_integer(json, "date",
	             known(run->unix_ns) ? run->unix_ns / MILLISECOND
	                                 : UNKNOWN);
	json_integer(json, "cores", run->cores ? run->cores : UNKNOWN);
	page_ending(page, "ending", run->exit_code, run->signal);
	json_integer(json, "runs", (int64_t)page->job->runs);
	json_integer(json, "span", run_span_ns(run));
	json_integer(json, "wall", run->wall_ns);
	json_integer(json, "gc", page->analysis->gc_ns);
	json_integer(json, "minDuration", page->job->min_duration_ns);
	json_boolean(json, "unfinished", run->unfinished);
	json_boolean(json, "redacted", page->job->redacted);
	json_end_object(json);
}

static void write_notes(struct html_page *page)
{
	const struct caveats *caveats = &page->analysis->caveats;

	json_begin_array(&page->json, "notes");
	if (caveats->coverage && !caveats->complete)
		page_text(page, NULL, caveats->coverage);
	FOR_EACH (warning, &caveats->warnings)
		page_text(page, NULL, *warning);
	if (page->shortest_phase_ns > page->job->min_duration_ns)
		page_text(
			page, NULL,
			pool_format(&page->pool,
		                    "To keep the page small, the timeline "
		                    "leaves out phases shorter than %s. The "
		                    "totals count them.",
		                    human_time(page->shortest_phase_ns).text));
	json_end_array(&page->json);
}

static void write_headline(struct html_page *page)
{
	const struct analysis *analysis = page->analysis;
	struct json_writer *json = &page->json;

	json_begin_object(json, "seen");
	json_integer(json, "processes", analysis->coverage.processes);
	json_integer(json, "cpu", analysis->cpu_ns);
	json_integer(json, "cpuWait", analysis->delays.cpu_wait_ns);
	json_integer(json, "linkerWait", analysis->links.linker_wait_ns);
	json_integer(json, "linking", analysis->links.linking_ns);
	json_end_object(json);
}

static void write_findings(struct html_page *page)
{
	const struct findings *findings = &page->analysis->findings;
	struct json_writer *json = &page->json;

	json_integer(json, "findingsShown", (int64_t)findings_shown(findings));
	json_begin_array(json, "findings");
	FOR_EACH (finding, &findings->list) {
		json_begin_object(json, NULL);
		json_string(json, "kind", finding->kind);
		page_text(page, "text", finding->evidence);
		page_text(page, "fix", finding->fix);
		json_integer(json, "saving", finding->saving_ns);
		json_integer(json, "maxSaving", finding->max_saving_ns);
		json_integer(json, "stake", finding->stake_ns);
		json_id(json, "process", finding->process);
		json_end_object(json);
	}
	json_end_array(json);
}

static void write_failures(struct html_page *page)
{
	json_begin_array(&page->json, "failures");
	FOR_EACH (id, &page->analysis->failures.list) {
		buffer_truncate(&page->name, 0);
		add_process_name(&page->name, page->run,
		                 run_process(page->run, *id));
		json_begin_array(&page->json, NULL);
		json_id(&page->json, NULL, *id);
		page_text(page, NULL, buffer_text(&page->name));
		json_end_array(&page->json);
	}
	json_end_array(&page->json);
}

static void write_cores(struct html_page *page)
{
	struct activity slices[CURVE_POINTS];

	json_begin_array(&page->json, "cores");
	if (cpu_is_measured(page->run)) {
		activity_over_time(page->run, slices, CURVE_POINTS);
		for (size_t i = 0; i < CURVE_POINTS; i++)
			json_real(&page->json, NULL,
			          round(slices[i].cores * 100) / 100);
	}
	json_end_array(&page->json);
}

static void write_totals(struct html_page *page, const char *key,
                         enum grouping grouping)
{
	struct totals totals =
		totals_by(page->run, &page->analysis->times, grouping);
	struct json_writer *json = &page->json;

	json_begin_array(json, key);
	FOR_EACH (total, &totals.list) {
		json_begin_array(json, NULL);
		page_text(page, NULL, total->name);
		json_integer(json, NULL, total->count);
		json_integer(json, NULL, total->wall_ns);
		json_integer(json, NULL, total->self_ns);
		json_integer(json, NULL, total->weighted_ns);
		json_integer(json, NULL, total->cpu_ns);
		json_integer(json, NULL, total->cpu_wait_ns);
		json_integer(json, NULL, total->max_rss_bytes);
		json_integer(json, NULL, total->rss_is_bound);
		json_end_array(json);
	}
	json_end_array(json);
	VECTOR_RELEASE(&totals.list);
}

/* Releases `totals`. */
static void write_phase_totals(struct html_page *page, const char *key,
                               struct phase_totals totals)
{
	struct json_writer *json = &page->json;

	json_begin_array(json, key);
	FOR_EACH (total, &totals.rows) {
		json_begin_array(json, NULL);
		page_text(page, NULL, total->name);
		json_integer(json, NULL, total->count);
		json_integer(json, NULL, total->total_ns);
		json_integer(json, NULL, total->self_ns);
		json_integer(json, NULL, total->gc_ns);
		json_integer(json, NULL, total->cpu_ns);
		json_integer(json, NULL, total->allocated_bytes);
		json_integer(json, NULL, total->rss_growth_bytes);
		page_text(page, NULL, total->tool);
		json_end_array(json);
	}
	json_end_array(json);
	VECTOR_RELEASE(&totals.rows);
}

void page_write_summary(struct html_page *page)
{
	write_run(page);
	write_headline(page);
	write_notes(page);
	write_findings(page);
	write_failures(page);
	write_cores(page);
	page_write_memory(page);

	json_begin_object(&page->json, "totals");
	write_totals(page, "role", BY_ROLE);
	write_totals(page, "tool", BY_TOOL);
	write_totals(page, "unit", BY_UNIT);
	write_phase_totals(page, "phase", phase_totals_by_tool(page->run));
	write_phase_totals(page, "phaseUnit", phase_totals_by_unit(page->run));
	page_write_code(page);
	json_end_object(&page->json);
}
