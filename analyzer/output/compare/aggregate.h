#ifndef PT_OUTPUT_COMPARE_AGGREGATE_H
#define PT_OUTPUT_COMPARE_AGGREGATE_H

/* A finished aggregate, for people and as JSON. */

#include "analysis/aggregate/aggregate.h"
#include "output/text/screen.h"

void print_aggregate(const struct screen *screen,
                     const struct aggregate *aggregate);

void write_aggregate_json(FILE *out, const struct aggregate *aggregate);

#endif
