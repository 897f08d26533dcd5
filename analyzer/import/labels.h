#ifndef PT_IMPORT_LABELS_H
#define PT_IMPORT_LABELS_H

/* How compilers name their phases, in more than one format each. */

#include "import/profile.h"

/* The codegen unit that a phase of rustc's works on, or NULL. */
const char *rustc_codegen_unit(const struct phase *phase);

/* Names a phase after `Simplifier [Main]`, whose module is also its unit. */
void ghc_label(struct profile *profile, struct phase *phase,
               struct bytes label);

#endif
