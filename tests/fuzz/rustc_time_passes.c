#include "fuzz/profile.h"

extern const struct log_format rustc_time_passes_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_log(&rustc_time_passes_format, data, size);
}
