#ifndef PT_MARKERS_PRESETS_CLANG_HEADERS_H
#define PT_MARKERS_PRESETS_CLANG_HEADERS_H

/*
 * Records clang's #includes. LLVM's profile has only the slow headers, with no
 * lines and no skipped #includes. The reader uses that if this stands aside.
 */

/* `object` is the glob for the loaded object that holds clang. */
void clang_headers_start(const char *object);

void clang_headers_finish(void);

#endif
