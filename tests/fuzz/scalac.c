#include "fuzz/profile.h"

extern const struct log_format scalac_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_log(&scalac_format, data, size);
}
