#ifndef PT_CLI_RUN_SUMMARY_H
#define PT_CLI_RUN_SUMMARY_H

/* The messages and the summary of `phasetrace run`, all on stderr. */

#include "launch/series.h"
#include "model/classify/classify.h"

PRINTF_LIKE(1) void run_say(const char *format, ...);

void run_announce(struct series_progress progress);

/* Says why a series ended early, if it did. */
void run_explain_ending(const struct series *series,
                        const struct series_plan *plan);

/* For a series that has recorded a run. See record_tree.h for the tree. */
void run_summarize(struct series *series, const struct role_rules *rules,
                   bool records_tree);

#endif
