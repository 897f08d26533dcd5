/* The one-line picture of how many cores were busy. */

#include "analysis/totals/activity.h"
#include "base/numbers.h"
#include "output/report/sections.h"
#include "output/text/sparkline.h"

void print_busy_cores(const struct screen *screen,
                      const struct analysis *analysis, int lines)
{
	const struct run *run = analysis->run;
	double cores = run_usable_cores(run);
	struct activity slices[SPARKLINE_COLUMNS];
	double shares[SPARKLINE_COLUMNS], mean = 0, most = 1;
	struct buffer line = { 0 };

	(void)lines;
	if (analysis->graph.steps == 0)
		return;
	activity_over_time(run, slices, SPARKLINE_COLUMNS);
	for (size_t i = 0; i < SPARKLINE_COLUMNS; i++) {
		mean += slices[i].cores / SPARKLINE_COLUMNS;
		most = MAX(most, slices[i].cores);
	}
	if (mean <= 0)
		return;

	double full = cores > 0 ? cores : most;
	for (size_t i = 0; i < SPARKLINE_COLUMNS; i++)
		shares[i] = slices[i].cores / full;
	add_sparkline(&line, screen, shares);
	screen_line(screen, STYLE_PLAIN,
	            "Cores busy over time: %s mean %.1f (%s 0, %s %.3g)",
	            buffer_text(&line), mean, sparkline_mark(screen, 0),
	            sparkline_mark(screen, 1), full);
	buffer_release(&line);
}
