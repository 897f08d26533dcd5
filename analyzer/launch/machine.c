#include "launch/machine.h"

#include "base/text.h"
#include "launch/sampler/proc.h"
#include "launch/trace_file/records.h"

#include <sched.h>
#include <stdio.h>

/* The numbers in a line of /proc/stat such as "cpu3 41 0 17 950 2 ...". */
enum {
	STAT_CORE = 0,
	STAT_IDLE = 4,
	STAT_IO_WAIT = 5,
};

/* Adds up the cores that we may run on. */
static uint64_t read_idle_ns(FILE *stat)
{
	uint64_t ticks = 0, numbers[STAT_IO_WAIT + 1];
	cpu_set_t allowed;
	char line[256];

	/* The first line is the total of all cores. */
	if (sched_getaffinity(0, sizeof allowed, &allowed) < 0 ||
	    !fgets(line, sizeof line, stat))
		return PT_UNMEASURED;
	while (fgets(line, sizeof line, stat) && text_starts(line, "cpu")) {
		char *next = line + strlen("cpu");

		for (size_t i = 0; i < COUNT_OF(numbers); i++)
			numbers[i] = strtoull(next, &next, 10);
		if (CPU_ISSET(numbers[STAT_CORE], &allowed))
			ticks += numbers[STAT_IDLE] + numbers[STAT_IO_WAIT];
	}
	return ticks ? ticks * proc_tick_ns() : PT_UNMEASURED;
}

struct pt_machine machine_read(const struct library *library)
{
	struct pt_machine machine = { .idle_ns = PT_UNMEASURED };
	FILE *stat = fopen("/proc/stat", "re");

	if (stat) {
		machine.idle_ns = read_idle_ns(stat);
		fclose(stat);
	}
	library->read_cgroup("", &machine);
	return machine;
}

void record_machine(struct buffer *records, struct pt_machine machine,
                    struct pt_stamp stamp)
{
	machine.stamp = stamp;
	record_add(records, PT_MACHINE, &machine, sizeof machine);
}
