#ifndef PT_TRACE_PHASES_SYMBOLS_H
#define PT_TRACE_PHASES_SYMBOLS_H

#include "model/run.h"

/* Demangles the C++ and Rust symbols in the arguments of phases. */
void phases_demangle(struct run *run);

/* For a run that has symbols: says so if this build cannot demangle them. */
void note_if_mangled(struct run *run);

#endif
