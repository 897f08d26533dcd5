#include "output/report/report.h"

struct report report_of(const struct run *run, size_t runs,
                        const struct hints *hints)
{
	struct report report = {
		.run = run,
		.runs = runs,
		.times = times_measure(run),
		.links = links_find(run),
		.coverage = coverage_measure(run),
	};

	report.explanation =
		explanation_of(run, &report.times, &report.links, hints);
	/* No link was seen, which is not to say that none took time. */
	if (report.links.list.count == 0 && report.coverage.hides_links)
		report.links.linker_wait_ns = report.links.linking_ns = UNKNOWN;
	return report;
}

void report_release(struct report *report)
{
	explanation_release(&report->explanation);
	coverage_release(&report->coverage);
	links_release(&report->links);
	times_release(&report->times);
}
