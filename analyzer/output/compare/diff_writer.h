#ifndef PT_OUTPUT_COMPARE_DIFF_WRITER_H
#define PT_OUTPUT_COMPARE_DIFF_WRITER_H

/* The parts that diff_content_of() puts together. */

#include "base/numbers.h"
#include "output/compare/diff_content.h"

/* Writes about one comparison, into one section. */
struct diff_writer {
	const struct diff_view *view;
	const struct comparison *comparison;
	struct diff_section *section;
	struct pool *strings;
};

#define FORMAT(writer, ...) pool_format((writer)->strings, __VA_ARGS__)

#define NOISE_LEGEND "* marks a change of the median that is beyond noise."

/* diff_changes.c */

struct formatted metric_amount(enum metric metric, int64_t amount);

/* Returns "+5.0%", or NULL if there is no value before or after. */
const char *signed_percent(const struct diff_writer *writer,
                           const struct change *change);

/* Returns ", mostly in a.c (+1.20 s)", or "". */
const char *name_culprits(const struct diff_writer *writer);

struct diff_cell describe_verdict(const struct diff_writer *writer);

/* `kinds` has a bit for each enum row_kind to show. */
void add_change_tables(const struct diff_writer *writer, unsigned kinds);

/* Gives the columns that have a cell their titles, of DIFF_COLUMNS. */
void set_titles(struct diff_table *table, const char *const *titles);

/* diff_remarks.c */

const char *describe_gate(const struct diff_writer *writer);
void remark_on_machine(const struct diff_writer *writer);
void add_pair_remarks(const struct diff_writer *writer);

/* diff_sides.c: a table with a row for each side, and why they differ. */

void add_sides(struct diff_content *content, const struct diff_view *view);

#endif
