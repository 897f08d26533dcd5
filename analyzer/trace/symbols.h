#ifndef PT_TRACE_SYMBOLS_H
#define PT_TRACE_SYMBOLS_H

#include "model/run.h"

/* Demangles the C++ and Rust symbols in the arguments of phases. */
void phases_demangle(struct run *run);

#endif
