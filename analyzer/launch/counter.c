#include "launch/counter.h"

#include "format/counters.h"

#include <errno.h>

static int refuse(const char *name, struct error *err)
{
	if (errno == ENOENT || errno == ENODEV || errno == EOPNOTSUPP)
		fail(err, "this machine has no such hardware counter, like "
		          "many virtual ones");
	else if (errno == EACCES || errno == EPERM)
		fail(err, "perf_event_open is not permitted (see "
		          "kernel.perf_event_paranoid)");
	else if (errno == EINVAL)
		fail(err,
		     "counting a process's threads needs Linux 5.13 or later");
	else
		fail_errno(err, "perf_event_open");

	struct error cause = *err;
	return fail(err,
	            "cannot count %s: %s; cpu and page-faults work everywhere",
	            name, cause.message);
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

	int fd = pt_counter_open(counter, true);
	if (fd < 0)
		return refuse(name, err);
	close(fd);
	return 0;
}
