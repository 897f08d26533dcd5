/* Exits 0 if this machine lets a process count `instructions` or `faults`. */

#include <linux/perf_event.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	struct perf_event_attr event = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof event,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};

	if (argc > 1 && strcmp(argv[1], "instructions") == 0) {
		event.type = PERF_TYPE_HARDWARE;
		event.config = PERF_COUNT_HW_INSTRUCTIONS;
	}
	return syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) < 0;
}
