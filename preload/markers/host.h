#ifndef PT_MARKERS_HOST_H
#define PT_MARKERS_HOST_H

/* The library that loaded the module, and the settings that it passed on. */

#include "session/module.h"

extern const struct pt_host *host;

/* Shorter phases are summed. */
extern uint64_t granularity_ns;

#endif
