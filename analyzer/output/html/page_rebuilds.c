/* Why each job ran, for a build that was recorded with --files. */

#include "output/html/page.h"

/* NULL if redaction has removed it. */
static const char *cause_name(const struct html_page *page,
                              const struct rebuild_cause *cause)
{
	const char *path =
		page->analysis->observed.files.items[cause->file].path;

	return path ? header_name(page->run, path) : NULL;
}

static uint32_t job_of(const uint32_t *job_of_node, uint32_t node)
{
	return node == NONE ? NONE : job_of_node[node];
}

static void write_causes(struct html_page *page, const uint32_t *job_of_node)
{
	struct json_writer *json = &page->json;

	json_begin_array(json, "causes");
	FOR_EACH (cause, &page->analysis->rebuilds.causes) {
		json_begin_array(json, NULL);
		page_text(page, NULL, cause_name(page, cause));
		page_text(page, NULL, rebuild_reason_name(cause->reason));
		json_integer(json, NULL, (int64_t)cause->steps);
		json_integer(json, NULL, cause->cpu_ns);
		json_id(json, NULL, job_of(job_of_node, cause->last_step));
		json_end_array(json);
	}
	json_end_array(json);
}

void page_write_rebuilds(struct html_page *page, const uint32_t *job_of_node)
{
	const struct rebuilt_step *steps = page->analysis->rebuilds.steps;
	size_t nodes = steps ? page->analysis->graph.nodes.count : 0;
	struct json_writer *json = &page->json;

	write_causes(page, job_of_node);
	json_begin_array(json, "rebuilt");
	for (size_t node = 0; node < nodes; node++) {
		const struct rebuilt_step *step = &steps[node];

		if (job_of_node[node] == NONE || step->cause == NONE)
			continue;
		json_begin_array(json, NULL);
		json_id(json, NULL, job_of_node[node]);
		json_id(json, NULL, step->cause);
		json_integer(json, NULL, step->causes);
		page_text(page, NULL,
		          step->previous == NONE
		                  ? NULL
		                  : page->analysis->step_names[step->previous]);
		json_id(json, NULL, job_of(job_of_node, step->previous));
		json_end_array(json);
	}
	json_end_array(json);
}
