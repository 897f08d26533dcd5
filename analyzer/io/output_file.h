#ifndef PT_IO_OUTPUT_FILE_H
#define PT_IO_OUTPUT_FILE_H

/*
 * An output file. A regular file is replaced atomically, once the output is
 * complete, and keeps its permissions and any symbolic link to it. Devices,
 * pipes and open descriptors are written directly.
 */

#include "base/error.h"

#include <stdbool.h>
#include <stdio.h>

struct output_file;

/* "-" is standard output. Returns NULL and fills `err` on failure. */
struct output_file *output_file_open(const char *path, struct error *err);

/* Belongs to the file. Its write errors are reported by the commit. */
FILE *output_file_stream(const struct output_file *file);

/*
 * Puts the result in place and frees `file`. A reader that closed its pipe is
 * no error. Returns 0, or -1 with `err` filled and the old file untouched.
 */
int output_file_commit(struct output_file *file, struct error *err);

/* Frees `file`, and leaves the old one untouched. */
void output_file_abandon(struct output_file *file);

/* Whether writing `output` would change the regular file `input`, or "-". */
bool output_file_clobbers(const char *output, const char *input);

#endif
