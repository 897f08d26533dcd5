#ifndef PT_FORMAT_INCLUDE_RECORDS_H
#define PT_FORMAT_INCLUDE_RECORDS_H

/* Headers and templates of a C or C++ compile: docs/internals/trace-format.md.
 */

#include "format/record.h"
#include "format/varint.h"

enum {
	PT_INCLUDES = 41,
	PT_TEMPLATES = 43,
	PT_DEFERRED = 44,
	PT_MAX_INCLUDES = 250 * 1000,
};

/*
 * Then these varints for each #include, in the order of the preprocessor:
 *
 * - twice its depth, plus 1 if it was skipped;
 * - its line, or 0;
 * - unless it was skipped, its own time in microseconds;
 * - the number of an earlier path, counted from 1. For a new path: 0, how many
 *   bytes it shares with the last new path, and the rest as a string.
 */
struct PT_PACKED pt_includes {
	struct pt_stamp stamp;
};

/*
 * Follows an INCLUDES. Then two varints for each #include whose templates were
 * left for the end of the file: its position, and their time in microseconds.
 */
struct PT_PACKED pt_deferred {
	struct pt_stamp stamp;
};

/*
 * Then, for each template: a varint for the bytes that its FILE:LINE shares
 * with the one before, the rest of that as a string, and its name as a string.
 */
struct PT_PACKED pt_templates {
	struct pt_stamp stamp;
};

#endif
