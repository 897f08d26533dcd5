#ifndef PT_IMPORT_LOG_H
#define PT_IMPORT_LOG_H

#include "import/importer.h"

/*
 * Searches a log for lines of `formats`, a list that ends with NULL, and
 * appends a profile for each format found. Returns as import_profiles() does.
 */
enum import_result log_load(struct input *in,
                            const struct log_format *const *formats,
                            struct profiles *found, struct error *err);

#endif
