#include "launch/counter.h"

#include "format/counters.h"

#include <errno.h>

#define ALTERNATIVES "cpu and page-faults work everywhere"

static int refuse(const char *name, struct error *err)
{
	switch (errno) {
	case ENOENT:
	case ENODEV:
	case EOPNOTSUPP:
		return fail(
			err,
			"cannot count %s: this machine has no such hardware "
			"counter, like many virtual ones; " ALTERNATIVES,
			name);
	case EACCES:
	case EPERM:
		return fail(err,
		            "cannot count %s: perf_event_open is not permitted "
		            "(see kernel.perf_event_paranoid); " ALTERNATIVES,
		            name);
	default:
		return fail(
			err,
			"cannot count %s: perf_event_open: %s; " ALTERNATIVES,
			name, strerror(errno));
	}
}

int counter_check(const char *name, struct error *err)
{
	const struct pt_counter *counter = pt_counter_named(name);

	if (!counter)
		return fail(
			err,
			"'%s' is not one of the counters: cpu, page-faults, "
			"instructions",
			name);
	if (counter->source != PT_FROM_PERF)
		return 0;

	int fd = pt_counter_open(counter, false);
	if (fd < 0)
		return refuse(name, err);
	close(fd);
	return 0;
}
