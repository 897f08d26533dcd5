#ifndef PT_RECORD_VIEW_H
#define PT_RECORD_VIEW_H

/* Values of PHASETRACE_VIEW, which format/view.h describes. */

#include "sys/bytes.h"

enum {
	VIEW_SIZE = 2 * HEX_DIGITS + 1
};

/* Writes the value for this process and that trace. */
void view_format(char view[VIEW_SIZE], const char *trace_path);

bool view_applies(const char *view, const char *trace_path);

/* True if the view applies, and our root directory or mounts are others. */
bool view_is_foreign(const char *view, const char *trace_path);

#endif
