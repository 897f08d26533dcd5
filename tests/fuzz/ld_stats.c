#include "fuzz/profile.h"

extern const struct log_format ld_stats_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_log(&ld_stats_format, data, size);
}
