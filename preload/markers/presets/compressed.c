#include "markers/presets/compressed.h"

#include "markers/base/output.h"
#include "sys/pages.h"

#include <dlfcn.h>

enum {
	LEVEL = 3
};

typedef size_t compressor(void *to, size_t room, const void *from, size_t size,
                          int level);

/*
 * A compiler that exports zstd gets no second copy, whose calls would bind to
 * the first. Linking it would load it into every process of the build.
 */
static compressor *find_compressor(void)
{
	compressor *compress = dlsym(RTLD_DEFAULT, "ZSTD_compress");
	void *zstd = compress ? NULL
	                      : dlopen("libzstd.so.1", RTLD_LAZY | RTLD_LOCAL);

	return zstd ? (compressor *)dlsym(zstd, "ZSTD_compress") : compress;
}

void attach_compressed(const void *data, size_t size)
{
	compressor *compress = find_compressor();
	struct pages space = pages_map(size);
	size_t packed = compress && space.data
	                        ? compress(space.data, size, data, size, LEVEL)
	                        : size;

	/* zstd's error codes are the largest numbers. */
	if (packed < size)
		attach(space.data, packed);
	else
		attach(data, size);
	pages_unmap(&space);
}
