#include "fuzz/profile.h"

extern const struct file_format chrome_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_file(&chrome_format, data, size);
}
