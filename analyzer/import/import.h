#ifndef PT_IMPORT_IMPORT_H
#define PT_IMPORT_IMPORT_H

/* Reads the profiles that compilers write, whichever format they are in. */

#include "import/profile.h"
#include "io/input.h"

enum import_result {
	IMPORT_FAILED = -1,
	IMPORT_DONE,
	IMPORT_FOREIGN, /* the file is not a profile */
};

struct profiles {
	VECTOR(struct profile) list;
};

/*
 * Detects the format by content, and appends to `found` one profile, or for a
 * log one profile for each format in it. The caller owns their runs. Unless the
 * result is IMPORT_DONE, it appends nothing and fills `err`.
 */
enum import_result import_profiles(struct input *in, struct profiles *found,
                                   struct error *err);

/* Frees the runs too, except where they have been set to NULL. */
void profiles_release(struct profiles *profiles);

#endif
