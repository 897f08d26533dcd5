#ifndef PT_LOAD_CLUES_H
#define PT_LOAD_CLUES_H

#include "model/clues.h"
#include "model/run.h"

/*
 * Looks on disk for the dependency files and crate metadata that the run's
 * commands name. It takes only a file that was last written while its command
 * ran, and passes over all others in silence. Release the result with
 * clues_release().
 */
struct clues clues_gather(const struct run *run);

#endif
