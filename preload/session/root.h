#ifndef PT_SESSION_ROOT_H
#define PT_SESSION_ROOT_H

#include "session/settings.h"

#include <stdint.h>

/*
 * Sets up a root process, which is one that got no handoff. Chooses an output
 * if there is none. Edits `environ` so that descendants get absolute paths and
 * print no summary. Returns the flags SUMMARY_PENDING and OUTPUT_IS_TEMPORARY.
 */
uint32_t root_start(struct settings *settings);

#endif
