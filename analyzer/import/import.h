#ifndef PT_IMPORT_IMPORT_H
#define PT_IMPORT_IMPORT_H

/* Reads the profiles that compilers write, whichever format they are in. */

#include "import/profile.h"
#include "io/input.h"

enum import_result {
	IMPORT_FAILED = -1,
	IMPORT_DONE,
	IMPORT_FOREIGN, /* it is no profile at all */
};

struct profiles {
	VECTOR(struct profile) list;
};

/*
 * Recognises a file by its content and adds what it holds to `found`, whose
 * runs the caller then owns: one profile, or one per format in a log. Unless
 * the result is IMPORT_DONE, it adds none and fills `err`.
 */
enum import_result import_profiles(struct input *in, struct profiles *found,
                                   struct error *err);

/* Frees the runs too, except where they have been set to NULL. */
void profiles_release(struct profiles *profiles);

#endif
