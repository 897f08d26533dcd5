#include "fuzz/profile.h"

extern const struct file_format ghc_eventlog_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_file(&ghc_eventlog_format, data, size);
}
