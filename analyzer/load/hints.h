#ifndef PT_LOAD_HINTS_H
#define PT_LOAD_HINTS_H

#include "model/hints.h"
#include "model/run.h"

/*
 * Looks on disk for the dependency files and crate metadata that the run's
 * commands name. Files that are missing, or older than their command, are
 * skipped without a message. Each file is read once, within the budget of
 * disk_budget.h. Release the result with hints_release().
 */
struct hints hints_gather(const struct run *run);

#endif
