#include "fuzz/profile.h"

extern const struct log_format ghc_timings_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_log(&ghc_timings_format, data, size);
}
