#ifndef PT_OUTPUT_REPORT_CODE_H
#define PT_OUTPUT_REPORT_CODE_H

/*
 * `report --by header`, `template` and `function`. These need `analysis->code`.
 * `top` is the most rows that a table shows.
 */

#include "analysis/analysis.h"
#include "io/json_writer.h"
#include "output/text/screen.h"

/*
 * Headers, their commonest chains, and the #include lines that are most worth
 * removing. Without `all`, only headers that the project's own files include.
 */
void print_by_header(const struct screen *screen,
                     const struct analysis *analysis, size_t top, bool all);

/* The groups, and then their costliest members. */
void print_by_definition(const struct screen *screen,
                         const struct analysis *analysis,
                         enum definition_kind kind, size_t top);

/* Only the first table of each view. They print nothing if it is empty. */
void print_header_table(const struct screen *screen,
                        const struct analysis *analysis, size_t top, bool all);
void print_definition_table(const struct screen *screen,
                            const struct analysis *analysis,
                            enum definition_kind kind, size_t top);

/* Members of the report's JSON object. */
void write_headers(struct json_writer *json, const struct analysis *analysis);
void write_definitions(struct json_writer *json,
                       const struct analysis *analysis,
                       enum definition_kind kind);

#endif
