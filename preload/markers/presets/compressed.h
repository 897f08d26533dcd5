#ifndef PT_MARKERS_PRESETS_COMPRESSED_H
#define PT_MARKERS_PRESETS_COMPRESSED_H

#include <stddef.h>

/*
 * Like attach(), but compresses the profile with zstd if this process can load
 * it. LLVM's JSON shrinks about tenfold. Uses malloc and dlopen.
 */
void attach_compressed(const void *data, size_t size);

#endif
