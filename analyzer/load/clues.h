#ifndef PT_LOAD_CLUES_H
#define PT_LOAD_CLUES_H

#include "model/clues.h"
#include "model/run.h"

/*
 * Looks on disk for the dependency files and crate metadata that the run's
 * commands name, and passes in silence over those that are gone or older than
 * their command. Release the result with clues_release().
 */
struct clues clues_gather(const struct run *run);

#endif
