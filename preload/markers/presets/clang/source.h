#ifndef PT_MARKERS_PRESETS_CLANG_SOURCE_H
#define PT_MARKERS_PRESETS_CLANG_SOURCE_H

/*
 * What LLVM's profile lacks. It has only the slow headers, with no lines and no
 * skipped #includes, and does not say where templates are defined. `object` is
 * the glob for the loaded object that holds clang.
 */

#include "markers/presets/preset.h"

/* Returns false if it stands aside, or has started before. */
bool clang_headers_start(const char *object);
void clang_headers_finish(void);

/* Whether clang_source_line() can be used. It takes a SourceLocation. */
bool clang_sources_are_known(void);
struct source_line clang_source_line(uint32_t location);

void clang_templates_start(const char *object);
void clang_templates_finish(void);

#endif
