#ifndef PT_OUTPUT_REPORT_H
#define PT_OUTPUT_REPORT_H

/*
 * Reports on a finished run, as load.h gives it. `runs` is the number of runs
 * that it is the median of.
 */

#include "model/run.h"
#include "output/screen.h"

/* The first screen: at most 30 lines of 80 columns. */
void report_first_screen(const struct screen *screen, const struct run *run,
                         size_t runs);

/*
 * A shorter form, to follow a build's own output. Its last line names the
 * trace at `path`, and how to see more of it.
 */
void report_summary(const struct screen *screen, const struct run *run,
                    size_t runs, const char *path);

#endif
