#ifndef PT_IMPORT_LOG_H
#define PT_IMPORT_LOG_H

#include "import/importer.h"

/*
 * Picks the lines of `formats`, a list that ends with NULL, out of a text, and
 * adds a profile for each that it met. Ends like import_profiles().
 */
enum import_result log_load(struct input *in,
                            const struct log_format *const *formats,
                            struct profiles *found, struct error *err);

#endif
