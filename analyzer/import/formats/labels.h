#ifndef PT_IMPORT_FORMATS_LABELS_H
#define PT_IMPORT_FORMATS_LABELS_H

/* Phase names that two formats of the same compiler share. */

#include "import/profile.h"

/* The codegen unit that a phase of rustc's works on, or NULL. */
const char *rustc_codegen_unit(const struct phase *phase);

/* Parses a label such as `Simplifier [Main]` into the phase's name and unit. */
void ghc_label(struct profile *profile, struct phase *phase,
               struct bytes label);

#endif
