#ifndef PT_LOAD_SOURCE_PHASES_H
#define PT_LOAD_SOURCE_PHASES_H

/* Gives every compiler's headers the same form. */

#include "model/run.h"

/*
 * Adds an include for each of clang's Source phases. The run must be the
 * profile of one compile. The paths stay as clang wrote them.
 */
void includes_from_phases(struct run *run);

/*
 * Makes the paths of includes absolute and normal, so that a header has one
 * path however it was reached. Follows symbolic links if the file is still
 * there.
 */
void includes_resolve(struct run *run);

#endif
