#ifndef PT_CLI_EXPORT_FORMATS_H
#define PT_CLI_EXPORT_FORMATS_H

/* The table of the formats that `export` writes. */

#include "output/export/export.h"

/* "json|chrome|...", for --format, messages and completions. */
extern const char export_format_list[];
#define EXPORT_FORMAT_NAMES (&export_format_list[1])

/* Both return NULL if no format matches. */
const struct export_format *export_format_named(const char *name);
const struct export_format *export_format_for_file(const char *path);

/* The list for --help. */
void export_formats_print(FILE *out);

#endif
