#ifndef PT_OUTPUT_REPORT_SECTIONS_H
#define PT_OUTPUT_REPORT_SECTIONS_H

/* The parts of the first screen. */

#include "analysis/totals/failures.h"
#include "analysis/totals/slowest.h"
#include "output/report/caveats.h"
#include "output/report/report.h"

/* Worked out once, since a section is printed again to make it fit. */
struct page {
	const struct report *report;
	const struct run *run;
	struct totals roles;
	struct slowest slowest;
	struct failures failures;
	struct caveats caveats;
	bool ranks_strictly; /* the user said how many rows to show */
};

/* Prints what matters most in at most `lines` lines, and perhaps nothing. */
typedef void section(const struct screen *screen, const struct page *page,
                     int lines);

section print_headline, print_waits, print_failures; /* answer.c */
section print_roles, print_slowest;                  /* tables.c */
section print_markers, print_caveats;                /* footnotes.c */

#endif
