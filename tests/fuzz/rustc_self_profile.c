#include "fuzz/profile.h"

extern const struct file_format rustc_self_profile_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_file(&rustc_self_profile_format, data, size);
}
