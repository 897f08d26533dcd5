/* The first screen in GitHub's Markdown, for the summary of a CI job. */

#include "output/report/sections.h"

enum {
	/* The reader's browser wraps the lines. This only bounds a name. */
	COLUMNS = 1000,
	DEFAULT_ROWS = 10,
	MAX_LINES = 100000,
};

void report_markdown(FILE *out, const struct analysis *analysis, size_t top)
{
	static section_printer *const sections[] = {
		print_failures,   print_kills,   print_waits,
		print_findings,   print_roles,   print_slowest,
		print_top_phases, print_path,    print_peak_memory,
		print_markers,    print_caveats,
	};
	struct screen screen = { out, COLUMNS, .markdown = true };
	int lines = (int)MIN(top ?: DEFAULT_ROWS, MAX_LINES) + 1;

	fputs("### ", out);
	print_headline(&screen, analysis, lines);
	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		bool ranks = sections[i] == print_failures ||
		             sections[i] == print_slowest ||
		             sections[i] == print_top_phases;

		sections[i](&screen, analysis, ranks ? lines : MAX_LINES);
	}
}
