#ifndef PT_ANALYSIS_TOTALS_CODEGEN_UNITS_H
#define PT_ANALYSIS_TOTALS_CODEGEN_UNITS_H

/* Questions about the units that phases name, such as rustc's codegen units. */

#include "base/buffer.h"
#include "model/run.h"

/*
 * Whether two threads of one process worked on different units at once. They
 * share the process's RSS, so its growth then says nothing about either unit.
 */
bool units_ran_in_parallel(const struct run *run);

/* The demangled Rust function that a phase gives for its unit, or NULL. */
const char *unit_function(const struct phase *phase);

/*
 * Adds the part of such a name that is the module under which rustc files the
 * function: `app::list` of `<app::list::List<T> as core::fmt::Debug>::fmt`.
 */
void add_rust_module(struct buffer *out, const char *function);

#endif
