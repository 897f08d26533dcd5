#ifndef PT_SESSION_OPTIONAL_H
#define PT_SESSION_OPTIONAL_H

/* Loads the module of session/module.h and calls it. All preserve errno. */

#include "session/module.h"

/* Loads it if a setting asks for it. For the constructor: it calls dlopen. */
void module_load_if_asked(void);

/* Loads it if need be. NULL if it is missing or stands aside. */
const struct pt_module *module_get(void);

/* These do nothing if it is not loaded. */
void module_before_spawn(uint64_t spawn_ns);
void module_after_fork(void);
void module_before_end(bool exiting);
void module_stand_down(void);

#endif
