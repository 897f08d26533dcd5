#ifndef PT_OUTPUT_REPORT_REPORT_H
#define PT_OUTPUT_REPORT_REPORT_H

/*
 * The views of `phasetrace report`; those of phases are in phase_views.h. Each
 * file here prints one topic, both as a view and as a section of the first
 * screen (see sections.h). `top` is the most rows that a table may have.
 */

#include "analysis/analysis.h"
#include "output/text/screen.h"

/*
 * At most 30 lines of 80 columns. If `top` is not 0, the rankings have that
 * many rows, and there is no limit on lines.
 */
void report_first_screen(const struct screen *screen,
                         const struct analysis *analysis, size_t top);

/*
 * Analyzes the run and prints a shorter first screen, to follow the build's own
 * output. Unless `path` is NULL, it ends with the command that shows more.
 */
void report_summary(const struct screen *screen, const struct run *run,
                    size_t runs, const char *path);

/* The first screen with room for everything. `top` may be 0. */
void report_markdown(FILE *out, const struct analysis *analysis, size_t top);

/* `by` is the value of --by, or NULL. Some values add a list. */
void report_json(FILE *out, const struct analysis *analysis, const char *by,
                 bool why);

void report_directories(const struct screen *screen,
                        const struct analysis *analysis, size_t top);

void report_critical_path(const struct screen *screen,
                          const struct analysis *analysis, size_t top);
void report_memory(const struct screen *screen, const struct analysis *analysis,
                   size_t top);

/* These three need only analyze_totals(). */
void report_totals(const struct screen *screen, const struct analysis *analysis,
                   enum grouping grouping, size_t top);
void report_tree(const struct screen *screen, const struct analysis *analysis,
                 size_t top);
void report_footnotes(const struct screen *screen,
                      const struct analysis *analysis);

#endif
