#include "fuzz/profile.h"

extern const struct log_format ninja_log_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_log(&ninja_log_format, data, size);
}
