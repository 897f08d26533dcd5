#ifndef PT_LOAD_SOURCE_PHASES_H
#define PT_LOAD_SOURCE_PHASES_H

/* Makes what compilers say about source code readable and comparable. */

#include "model/run.h"

/* Demangles the C++ and Rust symbols in the arguments of phases. */
void phases_demangle(struct run *run);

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
