#include "fuzz/profile.h"

extern const struct log_format mold_perf_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_log(&mold_perf_format, data, size);
}
