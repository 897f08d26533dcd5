#include "fuzz/profile.h"

extern const struct log_format gcc_time_report_format;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return fuzz_log(&gcc_time_report_format, data, size);
}
