#ifndef PT_OUTPUT_REPORT_WHY_H
#define PT_OUTPUT_REPORT_WHY_H

/* `report --why`: the causes of a build, and what touching a file would cost.
 */

#include "analysis/analysis.h"
#include "io/json_writer.h"
#include "output/text/screen.h"

void report_why(const struct screen *screen, const struct analysis *analysis,
                size_t top);

/* The chain from its cause to each step that wrote a file named so. */
void report_chains(const struct screen *screen, const struct analysis *analysis,
                   const char *name);

/* Writes the keys `rebuilds` and `touch_costs`. */
void write_why(struct json_writer *json, const struct analysis *analysis);

#endif
