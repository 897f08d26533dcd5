#ifndef PT_OUTPUT_REPORT_PHASE_VIEWS_H
#define PT_OUTPUT_REPORT_PHASE_VIEWS_H

/*
 * A run's phases as text. `top` is the most rows that a table shows, and it
 * says how many it left out. None begins or ends with an empty line.
 */

#include "analysis/analysis.h"
#include "output/text/screen.h"

#include <stddef.h>

/* These say so if the run has nothing to show. */
void print_by_phase(const struct screen *screen, const struct run *run,
                    size_t top);
void print_by_thread(const struct screen *screen, const struct run *run,
                     size_t top);

/* Every phase as it ended, in the format of rustc's -Z time-passes. */
void print_passes(const struct screen *screen, const struct run *run);

/* Whether print_phase_units() has anything to print. */
bool has_phase_units(const struct analysis *analysis);

/*
 * The units that phases name, such as codegen units, by time and by memory,
 * and then the costliest headers, templates and functions.
 */
void print_phase_units(const struct screen *screen,
                       const struct analysis *analysis, size_t top);

/* What the views share. */
void print_no_phases(const struct screen *screen, const struct run *run);

#endif
