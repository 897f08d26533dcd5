#ifndef PT_OUTPUT_REPORT_REPORT_H
#define PT_OUTPUT_REPORT_REPORT_H

/* What `phasetrace report` prints about a run, as load.h gives it. */

#include "analysis/explanation.h"
#include "analysis/totals/coverage.h"
#include "analysis/totals/totals.h"
#include "output/text/screen.h"

/* The analyses that every form of the report draws on. */
struct report {
	const struct run *run;
	size_t runs; /* that it is the median of */
	struct times times;
	struct links links;
	struct coverage coverage;
	struct explanation explanation;
};

/* `hints` may be NULL. Borrows the run until report_release(). */
struct report report_of(const struct run *run, size_t runs,
                        const struct hints *hints);
void report_release(struct report *report);

/*
 * The first screen: at most 30 lines of 80 columns. A `top` other than 0 sets
 * the length of its rankings instead, and nothing else is then left out.
 */
void report_first_screen(const struct screen *screen,
                         const struct report *report, size_t top);

/*
 * A shorter form, to follow a build's own output. Its last line names the
 * trace at `path`, unless that is NULL, and how to see more of it.
 */
void report_summary(const struct screen *screen, const struct run *run,
                    size_t runs, const char *path);

/* `units` adds the totals by unit. */
void report_json(FILE *out, const struct report *report, bool units);

/* A table of the `top` largest totals. */
void report_totals(const struct screen *screen, const struct run *run,
                   enum grouping grouping, size_t top);

/* The `top` longest processes, under those that started them. */
void report_tree(const struct screen *screen, const struct run *run,
                 size_t top);

/* The markers' fates and the run's notes, after a view that lacks them. */
void report_footnotes(const struct screen *screen, const struct run *run);

#endif
