#ifndef PT_SESSION_PRESET_MATCH_H
#define PT_SESSION_PRESET_MATCH_H

/* Finds this program's row in format/presets.h. */

#include "session/module.h"

/* Its `program` is NULL until preset_match() finds a row. */
extern struct pt_preset_match matched_preset;

/* `path` is the program's resolved file. */
void preset_match(const char *path);

#endif
