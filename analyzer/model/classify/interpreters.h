#ifndef PT_MODEL_CLASSIFY_INTERPRETERS_H
#define PT_MODEL_CLASSIFY_INTERPRETERS_H

/* The options of each TOOL_INTERPRETER, as far as they hide its script. */

#include "model/classify/tool_name.h"

/*
 * The script among an interpreter's arguments. NULL if it runs code from an
 * option or from stdin. A name that is not listed is taken for a shell.
 */
const char *const *script_operand(struct tool_name interpreter,
                                  const char *const *args);

#endif
