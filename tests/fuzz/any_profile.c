/* Decompression, decoding, detection, and several formats in one log. */

#include "fuzz/profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_log(NULL, data, size);
}
