#ifndef PT_SESSION_MODULE_LOADER_H
#define PT_SESSION_MODULE_LOADER_H

/* Loads the module of session/module.h and calls it. All preserve errno. */

#include "session/module.h"

/* Loads it if a setting asks for it. For the constructor: it calls dlopen. */
void module_load_if_asked(void);

/* Loads it if necessary. Returns NULL if it is missing or cannot work. */
const struct pt_module *module_get(void);

/* These do nothing if it is not loaded. */
void module_before_spawn(uint64_t spawn_ns);
void module_after_fork(void);
void module_before_end(bool exiting);
void module_disable(void);

#endif
