#ifndef PT_LOAD_HINTS_H
#define PT_LOAD_HINTS_H

#include "model/hints.h"
#include "model/run.h"

/*
 * Looks on disk for the dependency files and crate metadata that the run's
 * commands name, and passes in silence over those that are gone or older than
 * their command. Release the result with hints_release().
 */
struct hints hints_gather(const struct run *run);

#endif
