#ifndef PT_LOAD_PLACEMENT_H
#define PT_LOAD_PLACEMENT_H

#include "load/piece.h"

/*
 * Puts each profile under the process that wrote it, where its pid, its file's
 * name or its time singles one out. The traces must be laid out and classified.
 */
void place_profiles(struct run *run, struct pieces *pieces);

#endif
