/*
 * usage: made_up_trace storm|nest COUNT
 * Prints the trace of that many processes: children of one parent, one after
 * another, or each the child of the last.
 */

#include "unit/made_up_trace.h"

#include <stdlib.h>

enum {
	PERIOD_NS = 600000,
	CPU_NS = 500000,
	PIDS = 32768,
};

int main(int argc, char **argv)
{
	uint64_t count = argc == 3 ? strtoull(argv[2], NULL, 10) : 0;
	struct buffer trace = { 0 };

	for (uint64_t id = 1; id <= count; id++) {
		int encloses = id == 1 || strcmp(argv[1], "nest") == 0;
		struct made_up_process process = {
			.id = id,
			.parent = encloses ? id - 1 : 1,
			.start_ns = id * PERIOD_NS,
			.end_ns = encloses ? (2 * count + 1 - id) * PERIOD_NS
			                   : id * PERIOD_NS + CPU_NS,
			.cpu_ns = CPU_NS,
			.children_ns = encloses ? (count - id) * CPU_NS : 0,
			.pid = (uint32_t)(encloses ? id : 2 + id % PIDS),
			.peak_rss_kib = 1000,
			.parent_rss_kib = 1000,
		};

		add_process(&trace, &process);
		fwrite(trace.data, 1, trace.size, stdout);
		buffer_truncate(&trace, 0);
	}
	buffer_release(&trace);
	return count == 0 || fflush(stdout) != 0;
}
