#ifndef PT_LAUNCH_COUNTER_H
#define PT_LAUNCH_COUNTER_H

#include "base/error.h"

/* Returns 0 if this machine can count `name`, or -1 with `err` filled. */
int counter_check(const char *name, struct error *err);

#endif
