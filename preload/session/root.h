#ifndef PT_SESSION_ROOT_H
#define PT_SESSION_ROOT_H

#include "session/settings.h"

#include <stdint.h>

/*
 * For an image that no parent spoke to. Chooses an output if there is none, and
 * makes our variables in `environ` fit for descendants, who may run anywhere
 * and must not print summaries. Returns OWES_SUMMARY and OUTPUT_IS_TEMPORARY,
 * as they apply.
 */
uint32_t root_start(struct settings *settings);

#endif
