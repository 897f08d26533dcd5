#include "output/html/page.h"

/* viewer/build.mk makes these of viewer/page.html, its style and its script. */
static const unsigned char before_data[] = {
#include "page_before_data.inc"
};

static const unsigned char after_data[] = {
#include "page_after_data.inc"
};

/* The writer escapes `<`, so nothing in the data can end its element. */
static void write_html(const struct export_job *job)
{
	struct html_page page = {
		.job = job,
		.run = job->run,
		.analysis = job->analysis,
		.json.out = job->out,
		.shortest_phase_ns = page_shortest_phase_ns(job->run),
	};

	fwrite(before_data, 1, sizeof before_data, job->out);
	json_begin_object(&page.json, NULL);
	page_write_summary(&page);
	page_write_timeline(&page);
	page_write_strings(&page);
	json_end_object(&page.json);
	fwrite(after_data, 1, sizeof after_data, job->out);

	pool_release(&page.pool);
	map_release(&page.indices);
	VECTOR_RELEASE(&page.strings);
	buffer_release(&page.text);
	buffer_release(&page.name);
}

const struct export_format export_html = {
	.summary = "a timeline, in one file",
	.extensions = { ".html", ".htm" },
	.write = write_html,
	.needs_analysis = true,
	.drops_short_phases = true,
};
