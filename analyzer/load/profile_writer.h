#ifndef PT_LOAD_PROFILE_WRITER_H
#define PT_LOAD_PROFILE_WRITER_H

#include "load/merge_input.h"

/*
 * Attaches each profile to the process that wrote it, if exactly one fits best.
 * The traces must already be classified and on the time axis.
 */
void attach_profiles(struct run *run, struct merge_inputs *inputs);

#endif
