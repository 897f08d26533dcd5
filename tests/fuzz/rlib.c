#include "load/tree/rlib.h"
#include "fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	assert(rlib_parallelism(as_file(data, size)) >= 1);
	return 0;
}
